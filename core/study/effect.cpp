#include "study/effect.h"

#include "base/error.h"
#include "base/format.h"
#include "evidence/parallel.h"
#include "evidence/read_cohort.h"
#include "policy/rulebook.h"
#include "study/analysis.h"

namespace calibrant {
namespace {

/// A row gets `action` with this chance, and otherwise `fallback`. Null is a hold.
struct Fate {
    const std::string* action = nullptr;
    double chance = 1;
    const std::string* fallback = nullptr;
};

/// One contract's actions on a cohort's rows, with any capacity projected on them.
class Replay {
public:
    Replay(const Contract& contract, CohortPtr cohort, Progress& progress)
        : contract_(contract), cohort_(std::move(cohort)), rulebook_(contract.terms) {
        if (contract.terms.capacity) {
            std::optional<Calibrator> onAllRows = contract.calibrator;
            if (onAllRows) {
                onAllRows->fitShare = 0;
            }
            allocation_ = price(onAllRows ? measureThrough(cohort_, *onAllRows, progress) : measure(cohort_, progress),
                                contract.terms, {})
                              .report.allocation;
        }
    }

    [[nodiscard]] const Cohort& cohort() const { return *cohort_; }
    [[nodiscard]] const Rulebook::Page* pageOf(const RowChunk& chunk, std::size_t row) const {
        return rulebook_.pageFor(chunk.groups.empty() ? std::string_view() : cohort_->groupNames[chunk.groups[row]]);
    }

    [[nodiscard]] Fate fateOf(const RowChunk& chunk, std::size_t row) const {
        const auto& calibrator = contract_.calibrator;
        const double score = chunk.scores[row];
        const double p = calibrator ? calibrator->map.apply(score) : score;
        const Rulebook::Page* page = pageOf(chunk, row);
        const bool isSeen =
            !calibrator || !calibrator->map.isRaw || within(score, calibrator->seen.low, calibrator->seen.high);
        const auto action = page != nullptr && isSeen ? page->decider.decide(p) : std::nullopt;
        if (!action) {
            return {};
        }
        Fate fate{&page->costs.actions[*action].name};
        if (const auto claim = page->claimOf(*action, p); claim && allocation_) {
            fate.chance = *claim > allocation_->slotValue
                              ? 1
                              : (*claim == allocation_->slotValue ? allocation_->marginalShare : 0);
            fate.fallback = &page->costs.actions[page->rationer.value().nextBest(p)].name;
        }
        return fate;
    }

private:
    const Contract& contract_;
    CohortPtr cohort_;
    Rulebook rulebook_;
    std::optional<Allocation> allocation_;
};

/// An action that the table does not have costs what a hold does.
double costOf(const Fate& fate, const CostTable& costs, double outcome) {
    const auto priceOf = [&](const std::string* name) {
        const auto found =
            name != nullptr ? std::ranges::find(costs.actions, *name, &Action::name) : costs.actions.end();
        return (found != costs.actions.end() ? found->price : costs.holdPrice()).expected(outcome);
    };
    return fate.chance == 1 ? priceOf(fate.action)
                            : std::lerp(priceOf(fate.fallback), priceOf(fate.action), fate.chance);
}

double chanceOfSameAction(const Fate& a, const Fate& b) {
    const auto same = [](const std::string* x, const std::string* y) {
        return x == nullptr || y == nullptr ? x == y : *x == *y;
    };
    const auto chanceIn = [&](const Fate& fate, const std::string* name) {
        return (same(fate.action, name) ? fate.chance : 0) + (same(fate.fallback, name) ? 1 - fate.chance : 0);
    };
    return std::min(a.chance, chanceIn(b, a.action)) + std::min(1 - a.chance, chanceIn(b, a.fallback));
}

CohortPtr cohortForOld(const Contract& before, const CohortPtr& cohort, Progress& progress) {
    CohortSource source = cohort->source;
    if (std::ranges::count(cohort->columns, before.reading.score) > 0 && before.reading.score != source.reading.score) {
        source.reading.score = before.reading.score;
        source.reading.scale = before.reading.scale;
    } else if ((before.reading.scale == Scale::Raw) != (source.reading.scale == Scale::Raw)) {
        throw InputError(
            "One version takes raw scores and the other does not, and this cohort has only one of the two columns.");
    }
    if (before.terms.groups) {
        source.reading.by = before.terms.groups->column;
    }
    if (source == cohort->source) {
        return cohort;
    }
    const auto other = std::make_shared<Cohort>(readCohort(source, progress));
    other->requireUsable();
    return other;
}

} // namespace

std::string describe(const Effect& effect) {
    return format::amount(effect.changedRows) + " of " + format::counted(effect.rows, "case") +
           " change action. By the new costs, that " + (effect.costChange > 0 ? "adds " : "saves ") +
           format::amount(std::abs(effect.costChange)) + ".";
}

Effect effectOf(const Contract& before, const Contract& after, const CohortPtr& cohort, Progress& progress) {
    cohort->requireUsable();
    const Replay old(before, cohortForOld(before, cohort, progress), progress);
    const Replay current(after, cohort, progress);
    std::vector<Effect> parts(cohort->chunks.size());
    forEachIndex(parts.size(), [&](std::size_t c) {
        progress.report("Deciding under both", static_cast<double>(c) / static_cast<double>(parts.size()));
        const RowChunk& chunk = cohort->chunks[c];
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const auto twin = &old.cohort() == cohort.get() ? std::pair(&chunk, row) : twinOf(chunk, row, old.cohort());
            const Fate then = twin ? old.fateOf(*twin->first, twin->second) : Fate{};
            const Fate fate = current.fateOf(chunk, row);
            const Rulebook::Page* page = current.pageOf(chunk, row);
            const CostTable& costs = page != nullptr ? page->costs : after.terms.costs.value();
            parts[c].changedRows += chunk.count(row) * (1 - chanceOfSameAction(then, fate));
            parts[c].costChange +=
                chunk.count(row) * chunk.weight(row) *
                (costOf(fate, costs, chunk.outcomes[row]) - costOf(then, costs, chunk.outcomes[row]));
        }
    });
    Effect effect{cohort->rows};
    for (const Effect& part : parts) {
        effect.changedRows += part.changedRows;
        effect.costChange += part.costChange;
    }
    return effect;
}

} // namespace calibrant
