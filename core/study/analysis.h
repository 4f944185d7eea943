#pragma once

#include "policy/gates.h"
#include "study/evidence.h"

namespace calibrant {

/// What a set of terms comes to on the evidence.
struct Analysis {
    /// Resolved.
    Terms terms;
    Report report;
    Qualification qualification;

    /// Undefined without costs.
    [[nodiscard]] double totalCost() const { return terms.costs ? report.totalCost(*terms.costs) : kUndefined; }
};

/// Never touches the rows, so it answers within a frame at any size. Throws InputError for terms out of range.
Analysis price(const Evidence& evidence, const Terms& terms, Instant now);

/// One of the evidence's groups under the whole cohort's resolved terms.
Analysis priceGroup(const Evidence& evidence, const Population& group, const Terms& resolved, Instant now);

/// Fills in what the cohort can tell and the terms leave open: the evaluation window, from its dates.
Terms prefilled(Terms terms, const Evidence& evidence);

} // namespace calibrant
