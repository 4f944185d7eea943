#include "insight/comparison.h"

#include "parallel/parallel.h"
#include "policy/cutoffs.h"
#include "policy/decision.h"
#include "stats/curves.h"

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

/// What a row adds to the total cost. One that takes a slot also keeps the last case out of it, which costs the
/// slot's value; that is counted from its mean, so that the rows still add up to the total.
class RowCosts {
public:
    RowCosts(const Evidence& evidence, const Analysis& analysis) : policy_(analysis.policy()) {
        if (policy_ == nullptr) {
            return;
        }
        const Report& report = analysis.report;
        if (report.allocation) {
            limited_ = policy_->limitedAction();
            slotValue_ = report.allocation->slotValue;
            slotShare_ = report.actions()[limited_].weight() / report.all.weight();
        }
        for (const std::string& name :
             policy_->hasGroups() ? evidence.cohort->groupNames : std::vector<std::string>(1)) {
            const auto part = policy_->hasGroups() ? policy_->memberIndex(name) : 0;
            groups_.push_back(
                {policy_->costsOf(name),
                 part ? std::optional(pricedDecider(policy_->parts()[*part], report.parts()[*part])) : std::nullopt});
        }
    }

    [[nodiscard]] double of(double probability, double outcome, std::size_t group) const {
        if (policy_ == nullptr) {
            return kUndefined;
        }
        const Group& own = groups_[groups_.size() == 1 ? 0 : group];
        const auto action = own.decider ? own.decider->decide(probability) : std::nullopt;
        const Price price = action ? own.costs.actions[*action].price : own.costs.holdPrice();
        return price.expected(outcome) + slotValue_ * ((action == limited_ ? 1 : 0) - slotShare_);
    }

private:
    struct Group {
        CostTable costs;
        /// Absent for a group that is held.
        std::optional<Decider> decider;
    };

    const ResolvedPolicy* policy_;
    std::vector<Group> groups_;
    std::size_t limited_ = kMaxActions;
    double slotValue_ = 0;
    double slotShare_ = 0;
};

/// How far each row pulls each figure. A difference's variance is the sum over rows of the squared difference in
/// pull, which for the AUC is the method of DeLong, DeLong and Clarke-Pearson (1988). It is a large-sample result.
class Influence {
public:
    Influence(const Evidence& evidence, const Analysis& analysis)
        : evidence_(evidence), total_(analysis.report.all), costs_(evidence, analysis) {
        const Metrics& metrics = analysis.report.metrics;
        means = {metrics.brier.value, metrics.logLoss.value, metrics.auc.value, analysis.totalCost() / total_.weight()};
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
        const double cost = costs_.of(p, y, chunk.groups.empty() ? 0 : chunk.groups[row]);
        const double share = chunk.weight(row) / total_.weight();
        return {share * ((p - y) * (p - y) - means[0]), share * (-std::log(y == 1 ? p : 1 - p) - means[1]),
                chunk.weight(row) / (y == 1 ? total_.eventWeight : total_.nonEventWeight) *
                    (outranked_[cell][y] - means[2]),
                share * (cost - means[3])};
    }

    Figures means{};

private:
    const Evidence& evidence_;
    Sums total_;
    RowCosts costs_;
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

/// The evidence on those of its cases that `partner` has too.
EvidencePtr onSharedRows(const EvidencePtr& evidence, const Cohort& partner, Progress& progress) {
    const Cohort& all = *evidence->cohort;
    const auto shared = std::make_shared<Cohort>(all.withoutRows());
    shared->chunks.resize(all.chunks.size());
    forEachIndex(all.chunks.size(), [&](std::size_t c) {
        progress.throwIfCancelled();
        RowChunk& kept = shared->chunks[c] =
            all.chunks[c].rowsWhere([&](std::size_t row) { return twinOf(all.chunks[c], row, partner).has_value(); });
        for (std::size_t row = 0; row < kept.counts.size(); ++row) {
            const auto twin = twinOf(kept, row, partner).value();
            kept.counts[row] = std::min(kept.counts[row], twin.first->count(twin.second));
        }
    });
    shared->recount();
    if (shared->rows == all.rows) {
        return evidence;
    }
    require(shared->rows > 0, "No row has both scores, so there is nothing to compare. Choose another column.");
    std::optional<Calibrator> calibrator = evidence->calibrator;
    if (!calibrator) {
        return std::make_shared<Evidence>(measure(shared, progress));
    }
    calibrator->fitShare = 0;
    return std::make_shared<Evidence>(measureThrough(shared, *calibrator, progress));
}

bool areTheSameCases(const CohortSource& a, const CohortSource& b) {
    const auto casesOf = [](const ImportSettings& settings) {
        return std::tie(settings.where, settings.label, settings.events, settings.positive);
    };
    return isSameTable(a, b) && casesOf(a.settings) == casesOf(b.settings);
}

} // namespace

Evidence measureForComparison(const CohortPtr& other, const Evidence& current, std::optional<CalibratorPlan> plan,
                              Progress& progress) {
    const ImportSettings& settings = other->source.settings;
    if (settings.scale != Scale::Raw || !current.calibrator || !plan) {
        return measure(other, progress);
    }
    const CohortSource& own = current.source->source;
    if (own.settings.scale == Scale::Raw && settings.score == own.settings.score && !isSameTable(own, other->source)) {
        Calibrator calibrator = *current.calibrator;
        calibrator.fitShare = 0;
        return measureThrough(other, calibrator, progress);
    }
    if (plan->fit) {
        plan->fit->settings.score = settings.score;
    }
    return measure(other, plan, progress);
}

ModelComparison compare(const EvidencePtr& current, const ResolvedTerms& resolved, const EvidencePtr& other,
                        Instant now, Progress& progress) {
    if (current->isRankingOnly() || other->isRankingOnly()) {
        throw InputError(
            "Raw scores are not probabilities, so there is nothing to lay over each other. Fit a calibrator first.");
    }
    ModelComparison comparison{
        {current, {}}, {other, {}}, areTheSameCases(current->cohort->source, other->cohort->source), {}};
    if (comparison.isPaired) {
        comparison.other.evidence = onSharedRows(other, *current->cohort, progress);
        if (comparison.other.evidence->cohort->rows < current->cohort->rows) {
            comparison.own.evidence = onSharedRows(current, *other->cohort, progress);
        }
    }
    Terms terms = editable(resolved);
    if (other->cohort->source.settings.by != current->cohort->source.settings.by) {
        terms.groups.reset();
    }
    for (ComparedSide* side : {&comparison.own, &comparison.other}) {
        side->analysis = price(*side->evidence, terms, now);
    }
    const Cohort& ownRows = *comparison.own.evidence->cohort;
    const Cohort& otherRows = *comparison.other.evidence->cohort;
    const Influence ours(*comparison.own.evidence, comparison.own.analysis);
    const Influence theirs(*comparison.other.evidence, comparison.other.analysis);
    progress.report("Comparing", 0.3);
    // Two selections from one table may overlap.
    Variances variances = squaredPulls(
        ownRows, ours, isSameTable(ownRows.source, otherRows.source) ? &otherRows : nullptr, theirs, progress);
    progress.report("Comparing", 0.7);
    variances += squaredPulls(otherRows, theirs, nullptr, ours, progress);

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
    comparison.differences.push_back({"max_gap", "Largest gap", true,
                                      comparison.own.analysis.report.metrics.maxGap.value,
                                      comparison.other.analysis.report.metrics.maxGap.value});
    return comparison;
}

} // namespace calibrant
