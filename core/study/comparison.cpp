#include "study/comparison.h"

#include "evidence/curves.h"
#include "evidence/parallel.h"
#include "policy/decision.h"

namespace calibrant {
namespace {

/// Brier score, log loss, AUC and cost per case.
using Figures = std::array<double, 4>;

struct Variances {
    Figures of{};
    Variances& operator+=(const Variances& other) {
        std::ranges::transform(of, other.of, of.begin(), std::plus());
        return *this;
    }
};

/// How far each row pulls each figure. A difference's variance is the sum over rows of the squared difference in
/// pull, which for the AUC is the method of DeLong, DeLong and Clarke-Pearson (1988). It is a large-sample result.
class Influence {
public:
    Influence(const Evidence& evidence, const Analysis& analysis)
        : evidence_(evidence), terms_(analysis.terms), decider_(analysis.terms), total_(analysis.report.all) {
        const Metrics& metrics = analysis.report.metrics;
        means = {metrics.brier.value, metrics.logLoss.value, metrics.auc.value,
                 terms_.costs ? analysis.report.totalCost(*terms_.costs) / total_.weight() : kUndefined};
        // Ranks come from cells that fit in the cache, and are exact for up to that many distinct scores.
        Sums below;
        for (const Span& span : cellsOf(evidence.whole.tally, 50'000)) {
            const Sums cell = evidence.whole.tally.sum(span);
            cellTops_.push_back(evidence.whole.tally.score(span.end - 1));
            outranked_.push_back({1 - (below.eventWeight + cell.eventWeight / 2) / total_.eventWeight,
                                  (below.nonEventWeight + cell.nonEventWeight / 2) / total_.nonEventWeight});
            below += cell;
        }
    }

    [[nodiscard]] Figures of(const RowChunk& chunk, std::size_t row) const {
        const double p = evidence_.probabilityOf(chunk.scores[row]);
        const std::uint8_t y = chunk.outcomes[row];
        const auto cell =
            std::min<std::size_t>(std::ranges::lower_bound(cellTops_, p) - cellTops_.begin(), cellTops_.size() - 1);
        double cost = kUndefined;
        if (const auto& costs = terms_.costs) {
            const auto action = decider_.decide(p);
            cost = (action ? costs->actions[*action].price : costs->holdPrice()).expected(y);
        }
        const double share = chunk.weight(row) / total_.weight();
        return {share * ((p - y) * (p - y) - means[0]), share * (-std::log(y == 1 ? p : 1 - p) - means[1]),
                chunk.weight(row) / (y == 1 ? total_.eventWeight : total_.nonEventWeight) *
                    (outranked_[cell][y] - means[2]),
                share * (cost - means[3])};
    }

    Figures means{};

private:
    const Evidence& evidence_;
    const Terms& terms_;
    Decider decider_;
    Sums total_;
    std::vector<double> cellTops_;
    /// For a non-event and for an event: the share of the other kind that it is rightly ranked against.
    std::vector<std::array<double, 2>> outranked_;
};

/// Σ own², less 2 Σ own·twin's where there is a `paired` cohort.
Variances squaredPulls(const Cohort& cohort, const Influence& own, const Cohort* paired, const Influence& twins,
                       Progress& progress) {
    std::vector<Variances> parts(cohort.chunks.size());
    forEachIndex(parts.size(), [&](std::size_t c) {
        progress.throwIfCancelled();
        const RowChunk& chunk = cohort.chunks[c];
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const Figures pull = own.of(chunk, row);
            const auto twin = paired != nullptr ? twinOf(chunk, row, *paired) : std::nullopt;
            const Figures twinPull = twin ? twins.of(*twin->first, twin->second) : Figures{};
            const double shared = twin ? std::min(chunk.count(row), twin->first->count(twin->second)) : 0;
            for (std::size_t i = 0; i < pull.size(); ++i) {
                parts[c].of[i] += pull[i] * (chunk.count(row) * pull[i] - 2 * shared * twinPull[i]);
            }
        }
    });
    Variances total;
    std::ranges::for_each(parts, [&](const Variances& part) { total += part; });
    return total;
}

} // namespace

Comparison compare(const Evidence& current, const Analysis& analysis, const Evidence& other, Instant now,
                   Progress& progress) {
    if (current.isRankingOnly() || other.isRankingOnly()) {
        throw InputError(
            "Raw scores are not probabilities, so there is nothing to lay over each other. Fit a calibrator first.");
    }
    const Terms terms = oneForAll(analysis.terms);
    Comparison comparison{price(other, terms, now), isSameTable(current.cohort->source, other.cohort->source), {}};
    const Analysis own = price(current, terms, now);
    const Influence ours(current, own);
    const Influence theirs(other, comparison.other);
    progress.report("Comparing", 0.3);
    Variances variances =
        squaredPulls(*current.cohort, ours, comparison.isPaired ? other.cohort.get() : nullptr, theirs, progress);
    progress.report("Comparing", 0.7);
    variances += squaredPulls(*other.cohort, theirs, nullptr, ours, progress);

    comparison.differences = {
        {"brier", "Brier score"}, {"log_loss", "Log loss"}, {"auc", "AUC", false}, {"cost_per_case", "Cost per case"}};
    for (std::size_t i = 0; i < variances.of.size(); ++i) {
        Difference& difference = comparison.differences[i];
        difference.current = ours.means[i];
        difference.other = theirs.means[i];
        if (std::isfinite(variances.of[i])) {
            difference.interval = normalInterval(difference.other - difference.current, variances.of[i]);
        }
    }
    comparison.differences.push_back({"max_gap", "Largest gap", true, analysis.report.metrics.maxGap.value,
                                      comparison.other.report.metrics.maxGap.value});
    return comparison;
}

} // namespace calibrant
