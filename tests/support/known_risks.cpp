#include "support/known_risks.h"

#include "support/fixtures.h"

#include <numeric>

namespace calibrant::test {
namespace {

int drawnSuccesses(double trials, double chance, std::mt19937_64& random) {
    return std::binomial_distribution(static_cast<int>(trials), std::clamp(chance, 0.0, 1.0))(random);
}

void addCases(RowChunk& rows, double score, int outcome, int count, bool isSampled, std::mt19937_64& random) {
    if (const int kept = isSampled ? drawnSuccesses(count, 0.1, random) : count; kept > 0) {
        rows.scores.push_back(score);
        rows.outcomes.push_back(static_cast<std::uint8_t>(outcome));
        rows.counts.push_back(kept);
        rows.weights.push_back(isSampled ? 10 : 1);
    }
}

Terms termsOf(const CoverageDesign& design) {
    Terms terms = withBins(termsWithCosts(12, 80), "0,1");
    if (design.hasThreeActions) {
        terms.costs.emplace().actions = {{"allow", {80, 0}}, {"act", {12, 12}}, {"block", {0, 30}}};
    }
    if (design.hasGroups) {
        terms.groups = {"group", {{"0", {}}, {"1", {}}, {"2", {}}}};
    }
    if (design.hasCapacity) {
        terms.capacity = {"act", design.hasThreeActions ? 20.0 : 45.0, 100};
    }
    return terms;
}

} // namespace

KnownRisks KnownRisks::of(double meanLogit, double spread, const std::function<double(double)>& error) {
    KnownRisks model;
    for (int i = 0; i < 300; ++i) {
        const double z = -4 + 8 * i / 299.0;
        const double logOdds = meanLogit + spread * z;
        model.scores.push_back(expit(logOdds));
        model.risks.push_back(expit(logOdds + error(logOdds)));
        model.cases.push_back(std::exp(-z * z / 2));
    }
    const double total = std::reduce(model.cases.begin(), model.cases.end());
    std::ranges::for_each(model.cases, [total](double& share) { share /= total; });
    return model;
}

double KnownRisks::expectedEvents() const {
    return std::inner_product(cases.begin(), cases.end(), risks.begin(), 0.0);
}

std::pair<double, double> KnownRisks::modelAndLeastCost(const CostTable& costs, double room) const {
    const std::vector<Action>& actions = costs.actions;
    const auto costAt = [&](std::size_t action, double risk) { return actions[action].price.expected(risk); };
    const auto otherwise = [&](std::size_t i) {
        return actions.size() > 2 && costAt(2, scores[i]) < costAt(0, scores[i]) ? 2U : 0U;
    };
    const auto savingOf = [&](std::size_t i) { return costAt(otherwise(i), scores[i]) - costAt(1, scores[i]); };
    std::vector<std::size_t> queue(scores.size());
    std::iota(queue.begin(), queue.end(), 0);
    std::ranges::sort(queue, std::greater(), savingOf);
    double modelled = 0;
    double left = room;
    for (const std::size_t i : queue) {
        const double served = savingOf(i) > 0 ? std::min(left, cases[i]) : 0;
        left -= served;
        modelled += served * costAt(1, risks[i]) + (cases[i] - served) * costAt(otherwise(i), risks[i]);
    }

    // The second action takes the scores from `from` to `to`, as far as the slots go.
    const std::size_t top = actions.size() - 1;
    double least = modelled;
    double cost = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        cost += cases[i] * costAt(top, risks[i]);
    }
    for (std::size_t from = 0; from < scores.size(); ++from) {
        double wider = cost;
        double used = 0;
        for (std::size_t to = from; to < scores.size(); ++to) {
            const double served = top == 1 ? cases[to] : std::clamp(room - used, 0.0, cases[to]);
            used += served;
            wider += served * (costAt(1, risks[to]) - costAt(top, risks[to]));
            least = top == 1 ? least : std::min(least, wider);
        }
        least = top == 1 && used <= room ? std::min(least, cost) : least;
        cost += cases[from] * (costAt(0, risks[from]) - costAt(top, risks[from]));
    }
    return {modelled, std::min(least, cost)};
}

DrawnCohort drawCohort(std::vector<KnownRisks> models, int rows, Sampling sampling, std::mt19937_64& random) {
    const auto cohort = std::make_shared<Cohort>();
    ImportSettings& settings = cohort->source.settings;
    settings.count = "cases";
    settings.weight = sampling == Sampling::All ? "" : "w";
    settings.by = models.size() > 1 ? "group" : "";
    for (KnownRisks& model : models) {
        RowChunk& chunk = cohort->chunks.emplace_back();
        double rowsLeft = rows;
        double shareLeft = 1;
        for (std::size_t i = 0; i < model.scores.size(); ++i) {
            const int cases = drawnSuccesses(rowsLeft, model.cases[i] / shareLeft, random);
            const int events = drawnSuccesses(cases, model.risks[i], random);
            rowsLeft -= cases;
            shareLeft -= std::exchange(model.cases[i], cases);
            const bool isLow = sampling == Sampling::LowScores && model.scores[i] < 0.13;
            addCases(chunk, model.scores[i], 1, events, isLow, random);
            addCases(chunk, model.scores[i], 0, cases - events, isLow || sampling == Sampling::NonEvents, random);
        }
        chunk.weights.resize(settings.weight.empty() ? 0 : chunk.size());
        if (models.size() > 1) {
            chunk.groups.assign(chunk.size(), static_cast<std::uint16_t>(cohort->groupNames.size()));
            cohort->groupNames.push_back(std::to_string(cohort->groupNames.size()));
        }
    }
    cohort->recount();
    Progress progress;
    return {measure(cohort, progress), std::move(models)};
}

BoundCoverage coverageOf(const CoverageDesign& design, int trials) {
    const Terms terms = termsOf(design);
    const KnownRisks model = KnownRisks::of(-1.5, 1.4, [&](double logOdds) {
        // With two actions and a limit, only an overstated risk costs anything.
        return (design.hasCapacity && !design.hasThreeActions ? -1 : 0.8) * std::exp(-std::pow(logOdds + 1.5, 2) / 4);
    });
    std::mt19937_64 random(15);
    BoundCoverage coverage;
    for (int trial = 0; trial < trials; ++trial) {
        const DrawnCohort drawn =
            drawCohort(std::vector(design.hasGroups ? 3 : 1, model), 8'000, design.sampling, random);
        const Analysis analysis = price(drawn.evidence, terms, now());
        double truth = 0;
        for (std::size_t i = 0; i < drawn.groups.size(); ++i) {
            const double room = design.hasCapacity ? analysis.report.parts()[i].actions()[1].weight() : kInfinity;
            const auto [modelled, least] = drawn.groups[i].modelAndLeastCost(policyOf(analysis).costs, room);
            truth += modelled - least;
        }
        const Regret regret = analysis.qualification.regret.value();
        coverage.upper += regret.upper >= truth ? 1.0 / trials : 0;
        coverage.lower += regret.lower <= truth ? 1.0 / trials : 0;
        coverage.trueRegret += truth / trials;
        coverage.upperBound += regret.upper / trials;
    }
    return coverage;
}

} // namespace calibrant::test
