#pragma once

#include "base/clock.h"
#include "policy/import_settings.h"

namespace calibrant {

/// What a file's dates have shown of the order of day and month.
struct DateOrderEvidence {
    bool dayFirst = false;
    bool monthFirst = false;
    /// A date that means one day in one order and another in the other.
    std::string ambiguous;
    bool yearLast = false;
    /// A date such as 26/01/15, which is another day if the year comes first.
    std::string maybeYearFirst;

    void add(const DateOrderEvidence& later);
    [[nodiscard]] bool leavesYearInDoubt() const { return !yearLast && !maybeYearFirst.empty(); }
};

/// Reads 2027-01-31, 2027/1/31, 20270131, 31.01.2027, 1/31/27, 31-Jan-2027 and Jan 31, 2027, with or without a time
/// of day, which may be in the basic form of ISO 8601, as in 20270131T093000Z. A time with an offset gives its day in
/// UTC. Thirteen digits are milliseconds since 1970, as pandas writes JSON.
class DateReader {
public:
    /// With no order stated, dates are read day first for now, and seen() tells whether that was sound.
    explicit DateReader(DateOrder order = DateOrder::Unstated) : order_(order) {}

    std::optional<Day> read(std::string_view cell);
    [[nodiscard]] const DateOrderEvidence& seen() const { return seen_; }

private:
    std::optional<Day> eitherOrder(int first, int second, int year, std::string_view cell);
    void noteYearFirst(std::optional<Day> yearFirst, std::optional<Day> yearLast, std::string_view cell);

    DateOrder order_;
    DateOrderEvidence seen_;
};

} // namespace calibrant
