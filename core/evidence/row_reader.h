#pragma once

#include "evidence/cohort.h"
#include "evidence/row_filter.h"
#include "table/table.h"

namespace calibrant {

/// Which cell of a batch's row holds what. A role without a column is kUnselected.
struct RowLayout {
    RowLayout(const Reading& resolved, const std::vector<std::string>& columns);

    Reading reading;
    /// The table's columns, in the order of the cells, and their names.
    std::vector<std::size_t> selected;
    std::vector<std::string> names;
    std::size_t score, label, entity, time, weight, count, events, group;
    std::vector<std::size_t> ids;
    /// Whether the scores are probabilities, and no other role needs their text.
    bool hasPlainScores = false;
    std::vector<std::pair<std::size_t, RowFilter>> filters;
};

struct BatchRows {
    /// Its groups are indices into this batch's own groupNames.
    RowChunk chunk;
    std::vector<std::string> groupNames;
    Findings findings;
};

BatchRows readRows(const Batch& batch, const RowLayout& layout, const Conventions& conventions);

/// Numbers the names of groups as they come, up to the limit.
class GroupNames {
public:
    explicit GroupNames(std::string column) : column_(std::move(column)) {}

    std::uint16_t codeOf(const std::string& name);
    std::vector<std::uint16_t> codesOf(const std::vector<std::string>& names);
    [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

private:
    std::string column_;
    std::vector<std::string> names_;
    std::map<std::string, std::uint16_t> codes_;
};

} // namespace calibrant
