#pragma once

#include "base/progress.h"
#include "table/cells.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace calibrant {

/// A run of rows, as the text of their selected cells. Empty rows are left out.
struct Batch {
    /// A row that does not have the table's shape.
    struct Fault {
        std::uint64_t line = 0;
        std::string text;
        /// The text ends within this row, as a log does while it is being written.
        bool isUnterminatedLastLine = false;
        /// The row has the right fields, but the format cannot give the value of one.
        bool isOfOneCell = false;
    };

    /// What the cells point into.
    std::string text;
    /// Or this, for those that the format stores as numbers. See keepTyped().
    std::string typed;
    std::uint64_t firstLine = 0;
    std::size_t width = 0;
    /// Row after row, without surrounding spaces.
    std::vector<std::string_view> cells;
    std::vector<std::uint64_t> lines;
    std::vector<Fault> faults;
    /// Where it is not empty, it stands for the cells of the probability slot. All are from 0 to 1.
    std::vector<double> probabilities;
    /// The last row has all its fields but no line end. That is usual in a saved file; in a log, its last cell may be
    /// cut.
    bool isLastRowUnterminated = false;

    /// The reader for this batch's cells, which tells a stored number from text.
    [[nodiscard]] NumberReader numberReader(DecimalMarks known = {}) const { return NumberReader(known, typed); }

    /// For a format: turns a piece of `text` into one that numberReader() takes for stored numbers.
    std::string_view keepTyped(std::string_view digits) {
        // With room for all of the text, earlier cells never move.
        if (typed.capacity() < text.size()) {
            typed.reserve(text.size());
        }
        const std::size_t start = typed.size();
        return {typed.append(digits).data() + start, digits.size()};
    }

    [[nodiscard]] std::size_t rows() const { return lines.size(); }
    [[nodiscard]] std::span<const std::string_view> row(std::size_t index) const {
        return std::span(cells).subspan(index * width, width);
    }
};

struct TableOptions {
    std::string path;
    std::string encoding = {};
    std::string sheet = {};
    /// Names that the header is likely to have, which tell it from the title rows above it.
    std::vector<std::string> expectedNames = {};
    bool hashed = false;
    /// For a preview: where several sheets would do, take the first rather than ask, and show a formula that has no
    /// value rather than refuse its row.
    bool anySheet = false;
    std::size_t blockBytes = std::size_t{256} << 10U;
};

inline constexpr std::size_t kUnselected = SIZE_MAX;

/// Rows under named columns, whatever the format. It is read once, from first row to last. Errors are InputErrors.
class Table {
public:
    virtual ~Table() = default;

    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
    [[nodiscard]] virtual std::vector<std::string> sheets() const { return {}; }

    /// The one that is being read.
    [[nodiscard]] virtual std::string sheet() const { return {}; }

    /// Chooses the cells that each row will have. No column may be chosen twice. A format that stores numbers may
    /// hand over those of `probabilitySlot` as they are.
    void select(std::span<const std::size_t> columns, std::size_t probabilitySlot = kUnselected);

    /// The next rows, or false after the last.
    bool next(Batch& batch);

    /// Works on one batch, on any thread, and returns what to do with the result, which is done in the file's order.
    using BatchWork = std::function<std::function<void()>(const Batch&)>;

    /// Reads all the remaining rows on all cores.
    void scan(Progress& progress, const BatchWork& work);

    /// The file's SHA-256 in hex, after its last row. Empty unless TableOptions::hashed.
    virtual std::string finishSha256() = 0;

protected:
    /// The part of reading that has to be done in order.
    virtual bool fetch(Batch& batch) = 0;
    /// The part that can be done on several batches at once.
    virtual void split(Batch& batch) const = 0;
    [[nodiscard]] virtual double fractionRead() const = 0;

    void setColumns(std::vector<std::string> names);
    /// For each column, its place in a row of a batch, or kUnselected.
    [[nodiscard]] std::span<const std::size_t> slotOfColumn() const { return slots_; }
    [[nodiscard]] std::size_t probabilitySlot() const { return probabilitySlot_; }

private:
    bool fetchAfresh(Batch& batch);

    std::vector<std::string> columns_;
    std::vector<std::size_t> slots_;
    std::size_t width_ = 0;
    std::size_t probabilitySlot_ = kUnselected;
};

/// Picks the reader by the file's contents. `progress` must outlive the table.
std::unique_ptr<Table> openTable(const TableOptions& options, Progress& progress);

/// The inverse of Table::slotOfColumn().
std::vector<std::size_t> columnsOfSlots(std::span<const std::size_t> slotOfColumn, std::size_t width);

[[noreturn]] void failWithTooManyRows();

} // namespace calibrant
