#pragma once

#include "cohort/row_filter.h"
#include "policy/import_settings.h"
#include "table/table.h"

namespace calibrant {

/// Which cell of a batch's row holds what. A role without a column is kUnselected.
struct RowLayout {
    RowLayout(const ImportSettings& resolved, const std::vector<std::string>& columns);

    ImportSettings settings;
    /// The table's columns, in the order of the cells, and their names.
    std::vector<std::size_t> selected;
    std::vector<std::string> names;
    std::size_t score, label, entity, time, weight, count, events, group;
    std::vector<std::size_t> ids;
    /// Whether the scores are probabilities, and no other role needs their text.
    bool hasPlainScores = false;
    std::vector<std::pair<std::size_t, RowFilter>> filters;
};

} // namespace calibrant
