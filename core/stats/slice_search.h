#pragma once

#include "cohort/coded_columns.h"
#include "policy/weighting.h"

namespace calibrant {

/// The rows whose level in one column is from `first` to `last`.
struct SliceCondition {
    std::size_t column = 0;
    std::uint8_t first = 0;
    std::uint8_t last = 0;
};

/// One or two conditions.
using SliceRule = std::vector<SliceCondition>;

inline bool isIn(const SliceRule& rule, const std::vector<CodedColumn>& columns, std::size_t row) {
    return std::ranges::all_of(rule, [&](const SliceCondition& each) {
        const std::uint8_t level = columns[each.column].levels[row];
        return level >= each.first && level <= each.last;
    });
}

/// Such as "region = north and amount from 900": a category comes first.
std::string describe(SliceRule rule, const std::vector<CodedColumn>& columns);

/// Where the outcomes depart from `probabilities`, which has one for each row of the cohort. After SliceLine (Sagadeeva
/// and Boehm, 2021), it scores every slice of one or two columns from sums. It takes the strongest on one half of the
/// rows, tests that alone on the other half, counts its rows as mended, and goes on. Where the probabilities are right,
/// the chance that any slice is confirmed is under 1%.
std::vector<SliceRule> confirmedSlices(const Cohort& cohort, const std::vector<double>& probabilities,
                                       const Weighting& weighting, const std::vector<CodedColumn>& columns,
                                       Progress& progress);

} // namespace calibrant
