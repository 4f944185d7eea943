#include "cohort/row_layout.h"

#include "cohort/columns.h"

namespace calibrant {

RowLayout::RowLayout(const ImportSettings& resolved, const std::vector<std::string>& columns) : settings(resolved) {
    const auto slotFor = [&](const std::string& name) -> std::size_t {
        if (name.empty()) {
            return kUnselected;
        }
        const std::size_t column = columnIndex(columns, name);
        if (std::ranges::count(selected, column) == 0) {
            selected.push_back(column);
            names.push_back(columns[column]);
        }
        return std::ranges::find(selected, column) - selected.begin();
    };
    label = slotFor(resolved.label);
    entity = slotFor(resolved.entity);
    time = slotFor(resolved.time);
    weight = slotFor(resolved.weight);
    count = slotFor(resolved.count);
    events = slotFor(resolved.events);
    group = slotFor(resolved.by);
    for (const std::string& name : resolved.id) {
        if (name != kNoId && !name.empty()) {
            ids.push_back(slotFor(name));
        }
    }
    for (const std::string& condition : resolved.where) {
        const RowFilter filter(condition);
        filters.emplace_back(slotFor(filter.column().empty() ? condition : filter.column()), filter);
    }
    const std::size_t others = selected.size();
    score = slotFor(resolved.score);
    hasPlainScores = resolved.scale == Scale::Probability && selected.size() > others;
}

} // namespace calibrant
