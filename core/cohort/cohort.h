#pragma once

#include "base/file_names.h"
#include "cohort/labels_and_dates.h"
#include "cohort/query_result.h"

#include <functional>

namespace calibrant {

/// Many short texts in one block of memory.
class TextColumn {
public:
    TextColumn() = default;
    TextColumn(std::string bytes, std::vector<std::uint32_t> ends) : bytes_(std::move(bytes)), ends_(std::move(ends)) {}

    void append(std::string_view part) { bytes_ += part; }
    void endText() { ends_.push_back(static_cast<std::uint32_t>(bytes_.size())); }
    void shrink();

    [[nodiscard]] std::size_t size() const { return ends_.size(); }
    std::string_view operator[](std::size_t index) const {
        const std::uint32_t start = index == 0 ? 0 : ends_[index - 1];
        return {bytes_.data() + start, ends_[index] - start};
    }

private:
    std::string bytes_;
    std::vector<std::uint32_t> ends_;
};

/// Some thousands of rows, column by column. A column that the cohort lacks is empty. A grouped row of the file is
/// two rows here: its events and its non-events, each with a count.
struct RowChunk {
    std::vector<double> scores;
    std::vector<std::uint8_t> outcomes;
    std::vector<std::uint32_t> lines;
    std::vector<double> weights;
    std::vector<double> counts;
    std::vector<Day> days;
    /// Indices into Cohort::groupNames.
    std::vector<std::uint16_t> groups;
    TextColumn ids;
    TextColumn entities;

    [[nodiscard]] std::size_t size() const { return scores.size(); }
    [[nodiscard]] double count(std::size_t row) const { return counts.empty() ? 1 : counts[row]; }
    [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
    [[nodiscard]] RowChunk rowsWhere(const std::function<bool(std::size_t)>& keep) const;
};

struct RowRef {
    std::uint32_t chunk = 0;
    std::uint32_t row = 0;
    auto operator<=>(const RowRef&) const = default;
};

struct CohortSource {
    std::string path;
    ImportSettings settings;
    bool operator==(const CohortSource&) const = default;
};

/// Whether the two read the same rows of the same file, so that their lines mean the same.
bool isSameTable(const CohortSource& a, const CohortSource& b);

/// How a table was read, and what that showed.
struct CohortAccount {
    /// With the columns as the file spells them, those found by their names included.
    CohortSource source;
    std::vector<std::string> columns;

    std::vector<std::string> groupNames;
    Findings findings;
    Inference inference;
    /// What a new import would be refused for, and a stored one is only told.
    std::vector<std::string> doubts;
    std::string fileSha256;
    /// Set where the table is the result of a query.
    std::optional<QueryResult> queryResult;
};

/// The good rows of a table, in the file's order.
struct Cohort : CohortAccount {
    std::vector<RowChunk> chunks;
    /// Cases, which grouped rows have more of than size() says.
    double rows = 0;
    double events = 0;

    [[nodiscard]] std::size_t size() const;

    [[nodiscard]] std::size_t lastLine() const;
    [[nodiscard]] Cohort withoutRows() const { return {*this, {}}; }
    /// After the chunks have changed. It also drops those that are empty.
    void recount();

    /// Throws InputError if a question is open, there are bad rows that may not be skipped, or no row is left.
    void requireUsable() const;
};

/// The same case in another import of the table.
std::optional<std::pair<const RowChunk*, std::size_t>> twinOf(const RowChunk& chunk, std::size_t row,
                                                              const Cohort& other);

} // namespace calibrant
