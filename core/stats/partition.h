#pragma once

#include "policy/report.h"
#include "stats/population.h"

namespace calibrant {

/// The probabilities that are above 0, and too small to compute with.
Span belowResolution(const Tally& tally, const Numeric& numeric);

/// A population shared out by bins, and so into the rows that are held and those that are decided.
class Partition {
public:
    /// Only the terms' edges, held bins and resolution matter here. The population must outlive the partition.
    Partition(const Population& population, const EvaluationTerms& terms);

    [[nodiscard]] const Population& population() const { return population_; }
    [[nodiscard]] const Tally& tally() const { return population_.tally; }
    [[nodiscard]] Span spanOf(std::size_t bin) const { return {starts_[bin], starts_[bin + 1]}; }
    [[nodiscard]] std::vector<Sums> bins() const;
    [[nodiscard]] Sums held() const { return tally().sum(tally().whole(), held_); }

    /// These count only the rows not held.
    [[nodiscard]] Sums decided(Span span) const { return tally().sum(span, open_); }
    [[nodiscard]] std::vector<Sums> bands(const Gates& gates) const;
    /// For Report::cells. They are finest at both ends, and about 400 for a million rows.
    [[nodiscard]] std::vector<Sums> cells() const;
    /// The same, for rows that are priced again and again.
    [[nodiscard]] std::vector<Sums> rememberedCells() const;
    [[nodiscard]] std::vector<Sums> byAction(const EvaluationTerms& terms) const;
    [[nodiscard]] std::vector<Block> hull() const { return population_.hull.blocks(tally(), open_); }

    /// Of the rows in `span`, which must not part equal scores.
    [[nodiscard]] std::vector<Block> hull(Span span) const;
    /// Exact over all ordered cuts.
    [[nodiscard]] CohortMinimum cheapestCuts(const CostTable& costs) const;

    /// The rows on either side of each of these entries.
    [[nodiscard]] std::vector<Sums> between(const std::vector<std::size_t>& cuts) const;

private:
    const Population& population_;
    std::vector<std::size_t> starts_;
    std::vector<Span> open_;
    std::vector<Span> held_;
};

/// Where each action gives way to the next, as the first entry of a block, or `end`.
std::vector<std::size_t> cheapestCuts(const std::vector<Block>& hull, const CostTable& costs, std::size_t end);

/// What a two-action policy does at thresholds above `score`, up to the next step's.
struct CurveStep {
    double score = 0;
    Sums below;
    Sums above;
};

/// The steps of the cost curve, at most one between each two of the rising `grid`, so exact wherever the grid is finer
/// than the scores. The first step acts on all. They do not depend on the costs.
std::vector<CurveStep> curveSteps(const Partition& partition, const std::vector<double>& grid);

} // namespace calibrant
