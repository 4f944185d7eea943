#include "insight/sampling_noise.h"

#include "parallel/parallel.h"
#include "stats/curves.h"
#include "stats/limited_minimum.h"
#include "stats/random.h"

#include <numeric>

namespace calibrant {
namespace {

constexpr std::size_t kCells = 3'000;
constexpr std::size_t kResamples = 400;
constexpr std::size_t kRounds = 40;
constexpr std::size_t kFolds = 5;

/// A group's rows that are not held, in cells.
struct Cells {
    std::vector<double> lowestScores;
    std::vector<Sums> sums;
    CostTable costs;
    /// The action is past the last where nothing is limited. The slots are a share of the cells' weight.
    Limit limit;
};

Cells cellsFor(const Population& population, const ResolvedPolicy& policy, std::optional<Limit> limit,
               std::size_t count) {
    const Partition partition(population, policy);
    Cells cells{{}, {}, policy.costs, limit.value_or(Limit{kMaxActions})};
    cells.limit.slots /= std::max(partition.decided(population.tally.whole()).weight(), 1e-300);
    for (const Span& span : cellsOf(population.tally, count)) {
        if (const Sums sums = partition.decided(span); sums.rows > 0) {
            cells.lowestScores.push_back(population.tally.score(span.begin));
            cells.sums.push_back(sums);
        }
    }
    return cells;
}

/// The Poisson bootstrap: each row comes back a random number of times with mean 1.
Sums redrawn(const Sums& sums, std::mt19937_64& random) {
    const auto draw = [&](double weight, double squares) {
        const double rowWeight = weight > 0 ? squares / weight : 1;
        return rowWeight * binomialDraw(1e18, weight / rowWeight / 1e18, random);
    };
    const double events = draw(sums.eventWeight, sums.eventSquares);
    return {0, 0, events, draw(sums.nonEventWeight, sums.nonEventSquares), 0};
}

/// With other sums in the same cells.
std::vector<CellAction> bestActions(const Cells& cells, const std::vector<Sums>& sums) {
    std::vector<ScoreCell> drawn;
    double weight = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        weight += drawn.emplace_back(ScoreCell{sums[i], cells.lowestScores[i]}).sums.weight();
    }
    return cheapestWithin(drawn, cells.costs, {cells.limit.action, cells.limit.slots * weight});
}

Interval middleOf(std::vector<double>& draws) {
    std::ranges::sort(draws);
    return {draws[draws.size() / 40 - 1], draws[draws.size() - draws.size() / 40]};
}

double crossValidated(const Cells& cells, std::mt19937_64& random) {
    std::vector<Sums> left = cells.sums;
    double cost = 0;
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
        std::vector<Sums> training = cells.sums;
        std::vector<Sums> test(left.size());
        const double share = 1.0 / static_cast<double>(kFolds - fold);
        for (std::size_t i = 0; i < left.size(); ++i) {
            const Sums& all = cells.sums[i];
            const double events = binomialDraw(left[i].events, share, random);
            const double others = binomialDraw(left[i].nonEvents(), share, random);
            left[i].rows -= events + others;
            left[i].events -= events;
            test[i].eventWeight = all.eventWeight * (events / std::max(1.0, all.events));
            test[i].nonEventWeight = all.nonEventWeight * (others / std::max(1.0, all.nonEvents()));
            training[i].eventWeight -= test[i].eventWeight;
            training[i].nonEventWeight -= test[i].nonEventWeight;
        }
        const std::vector<CellAction> best = bestActions(cells, training);
        for (std::size_t i = 0; i < test.size(); ++i) {
            const auto costUnder = [&](std::size_t action) { return cells.costs.actions[action].price.of(test[i]); };
            const double share = best[i].limitedShare;
            cost += share > 0 ? std::lerp(costUnder(best[i].otherwise), costUnder(cells.limit.action), share)
                              : costUnder(best[i].otherwise);
        }
    }
    return cost;
}

Interval totalCostInterval(const ResolvedPolicy& policy, const Report& whole) {
    std::vector<std::pair<Sums, Price>> priced;
    for (std::size_t i = 0; i < policy.parts().size(); ++i) {
        const Report& report = whole.parts()[i];
        const CostTable& costs = policy.parts()[i].costs;
        priced.emplace_back(report.held, costs.holdPrice());
        for (std::size_t action = 0; action < costs.actions.size(); ++action) {
            priced.emplace_back(report.actions()[action], costs.actions[action].price);
        }
    }
    priced.emplace_back(whole.otherGroups, policy.costs.holdPrice());
    std::mt19937_64 random(1);
    std::vector<double> totals(5 * kResamples);
    for (double& total : totals) {
        double weight = 0;
        for (const auto& [sums, price] : priced) {
            const Sums drawn = redrawn(sums, random);
            total += price.of(drawn);
            weight += drawn.weight();
        }
        total = weight > 0 ? total * whole.all.weight() / weight : whole.bill(policy).total();
    }
    return middleOf(totals);
}

void resampleThresholds(const Cells& cells, SamplingNoise& noise, Progress& progress) {
    std::vector<std::vector<double>> draws(cells.costs.actions.size() - 1, std::vector<double>(kResamples));
    forEachIndex(kResamples, [&](std::size_t resample) {
        progress.report("Resampling", static_cast<double>(resample) / kResamples);
        std::mt19937_64 random(resample);
        std::vector<Sums> drawn;
        std::ranges::transform(cells.sums, std::back_inserter(drawn),
                               [&](const Sums& sums) { return redrawn(sums, random); });
        const std::vector<double> cuts =
            thresholdsOf(bestActions(cells, drawn), cells.lowestScores, cells.costs.actions.size(), cells.limit.action);
        for (std::size_t i = 0; i < cuts.size(); ++i) {
            draws[i][resample] = cuts[i];
        }
    });
    std::ranges::transform(draws, std::back_inserter(noise.bestThresholds), middleOf);
    noise.bestThresholdDraws = draws[0];
}

} // namespace

SamplingNoise noiseOf(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                      Progress& progress) {
    const Bill bill = report.bill(policy);
    SamplingNoise noise;
    noise.totalCost = totalCostInterval(policy, report);
    noise.crossValidatedCost = bill.held;
    const auto parts = policy.parts();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Population& population = policy.hasGroups() ? groupNamed(evidence, parts[i].group) : evidence.whole;
        std::optional<Limit> limit = limitOf(parts[i], report.all.weight());
        if (limit && policy.hasGroups()) {
            // Each group keeps the slots that the cohort minimum gives it.
            limit->slots = report.members.at(i).minimum.actions[limit->action].weight();
        }
        const Cells cells = cellsFor(population, parts[i], limit, std::max<std::size_t>(200, kCells / parts.size()));
        std::vector<double> rounds(kRounds);
        forEachIndex(kRounds, [&](std::size_t round) {
            progress.throwIfCancelled();
            std::mt19937_64 random(round);
            rounds[round] = crossValidated(cells, random);
        });
        noise.crossValidatedCost += std::accumulate(rounds.begin(), rounds.end(), 0.0) / kRounds;
        if (!policy.hasGroups()) {
            resampleThresholds(cells, noise, progress);
        }
    }
    noise.miscalibrationCost = std::max(0.0, bill.costModelTotal - noise.crossValidatedCost);
    return noise;
}

} // namespace calibrant
