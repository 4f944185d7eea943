#pragma once

#include "cohort/cohort.h"

namespace calibrant {

/// One of a file's other columns, with each row's value put in one of a few levels.
struct CodedColumn {
    enum class Kind : std::uint8_t { Category, Number, Month };
    static constexpr std::uint8_t kBlank = 0;
    /// A category that is too rare to have a level, or a cell that cannot be read.
    static constexpr std::uint8_t kOther = 255;
    /// Numbers and months have fewer levels than this, the blank included.
    static constexpr std::size_t kMostOrderedLevels = 31;

    std::string name;
    Kind kind = Kind::Category;
    /// For each level after the blank: the category, commonest first, or the lowest value, in rising order.
    std::vector<std::string> labels = {};
    /// Whether each level is a single value.
    bool isExact = true;
    /// For each row of the cohort, chunk after chunk.
    std::vector<std::uint8_t> levels = {};
};

/// The columns that have no role in the cohort, and its dates and groups.
std::vector<std::string> otherColumnsOf(const CohortAccount& cohort);

/// Reads these columns from the cohort's file. It leaves out ids, free text, and any with one value. The order of the
/// rows plays no part. Throws InputError if the file has changed.
std::vector<CodedColumn> readCodedColumns(const Cohort& cohort, const std::vector<std::string>& names,
                                          Progress& progress);

} // namespace calibrant
