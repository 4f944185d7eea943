#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace calibrant {

/// A named index that pandas stores as a range in a file's metadata, with no column.
struct PandasRange {
    std::string name;
    std::int64_t start = 0;
    std::int64_t step = 1;
};

/// Nothing unless the range is as long as the file. The parts of a table may each carry the range of the whole.
std::optional<PandasRange> namedRangeIn(const std::string& metadata, std::int64_t rows);

/// Whether it is a name that pandas or Dask gives to an index that has none.
bool isUnnamedIndex(std::string_view column);

/// Spells periods, which are stored as counts since 1970, as pandas prints them: 2026-03, 2026Q1, 2026-03-01.
class PandasPeriods {
public:
    explicit PandasPeriods(const std::string& metadata);

    [[nodiscard]] std::string textOf(std::int64_t ordinal) const;

private:
    /// Such as M or W.
    std::string unit_;
    /// The day on which a week ends, from 0 for Sunday.
    std::int64_t weekEnd_ = 0;
};

} // namespace calibrant
