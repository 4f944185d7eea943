#include "signing/changed_cases.h"

#include "base/error.h"
#include "base/format.h"
#include "cohort/case_ids.h"
#include "cohort/read_cohort.h"
#include "contract/capacity_slots.h"
#include "contract/server.h"
#include "parallel/parallel.h"

namespace calibrant {
namespace {

/// A row gets `action` with this chance, and otherwise `fallback`. Null is a hold.
struct ActionChances {
    const std::string* action = nullptr;
    double chance = 1;
    const std::string* fallback = nullptr;
};

/// A cohort's scores have been scaled and reversed as they were read.
ImportSettings settingsForCohortScores(const ImportSettings& settings) {
    ImportSettings done;
    done.scale = settings.scale == Scale::Raw ? Scale::Raw : Scale::Probability;
    return done;
}

/// The score as the file has it, which goes into a `score_id`: the shortest that would have been read as `score`.
double scoreAsSent(double score, const ImportSettings& settings) {
    const double forward = settings.reverse ? reversedScore(score, settings.scale) : score;
    if (settings.scale == Scale::Raw || (settings.scale == Scale::Probability && !settings.reverse)) {
        return forward;
    }
    const double rough =
        settings.scale == Scale::Logit ? logit(forward) : forward * (settings.scale == Scale::Percent ? 100 : 1);
    for (int digits = 1; digits <= 16 && std::isfinite(rough); ++digits) {
        if (const double sent = format::significant(rough, digits);
            scoreAsRead(sent, settings.scale, settings.reverse) == score) {
            return sent;
        }
    }
    return rough;
}

/// One contract's actions on a cohort's rows. They are one batch, with any capacity scaled to their weight.
class Replay {
public:
    Replay(const Contract& contract, CohortPtr cohort, Progress& progress)
        : cohort_(std::move(cohort)),
          engine_(contract.terms, settingsForCohortScores(contract.settings), contract.calibrator),
          scoreIds_(contract) {
        if (const auto& capacity = contract.terms.capacity) {
            double weight = 0;
            forEachRow(progress,
                       [&](const RowChunk& chunk, std::size_t row) { weight += chunk.count(row) * chunk.weight(row); });
            slots_.emplace(capacity->limit * weight / capacity->batchSize).shareAmong([&](const auto& visit) {
                forEachRow(progress, [&](const RowChunk& chunk, std::size_t row) {
                    if (const auto claim =
                            engine_.decide({.id = {}, .score = chunk.scores[row], .group = groupOf(chunk, row)})
                                .claim) {
                        visit(*claim, [&] { return lotAt(chunk, row); }, chunk.count(row) * chunk.weight(row));
                    }
                });
            });
        }
    }

    [[nodiscard]] const Cohort& cohort() const { return *cohort_; }
    [[nodiscard]] const GroupRule* groupRuleOf(const RowChunk& chunk, std::size_t row) const {
        return engine_.groupRules().forGroup(groupOf(chunk, row));
    }

    [[nodiscard]] ActionChances chancesOf(const RowChunk& chunk, std::size_t row) const {
        CaseDecision decision = engine_.decide({.id = {}, .score = chunk.scores[row], .group = groupOf(chunk, row)});
        const auto action = [&] {
            return decision.action ? &decision.groupRule->costs.actions[*decision.action].name : nullptr;
        };
        ActionChances chances{action()};
        if (decision.claim && slots_) {
            chances.chance = slots_->shareOf(*decision.claim, [&] { return lotAt(chunk, row); });
            decision.turnAway();
            chances.fallback = action();
        }
        return chances;
    }

private:
    void forEachRow(Progress& progress, const std::function<void(const RowChunk&, std::size_t)>& visit) const {
        for (const RowChunk& chunk : cohort_->chunks) {
            progress.throwIfCancelled();
            for (std::size_t row = 0; row < chunk.size(); ++row) {
                visit(chunk, row);
            }
        }
    }

    [[nodiscard]] std::string_view groupOf(const RowChunk& chunk, std::size_t row) const {
        return chunk.groups.empty() ? std::string_view() : cohort_->groupNames[chunk.groups[row]];
    }

    /// Without ids, the rows of one score have one lot, and so share their slots evenly.
    [[nodiscard]] std::uint64_t lotAt(const RowChunk& chunk, std::size_t row) const {
        std::string buffer;
        const std::string_view id = chunk.ids.size() == 0 ? "" : caseIdOf(split(chunk.ids[row], '\0'), buffer);
        return lotOf(
            scoreIds_.digestOf({id, scoreAsSent(chunk.scores[row], cohort_->source.settings), groupOf(chunk, row)}));
    }

    CohortPtr cohort_;
    DecisionEngine engine_;
    ScoreIds scoreIds_;
    std::optional<Slots> slots_;
};

/// An action that the table does not have costs what a hold does.
double costOf(const ActionChances& chances, const CostTable& costs, double outcome) {
    const auto priceOf = [&](const std::string* name) {
        const auto found =
            name != nullptr ? std::ranges::find(costs.actions, *name, &Action::name) : costs.actions.end();
        return (found != costs.actions.end() ? found->price : costs.holdPrice()).expected(outcome);
    };
    return chances.chance == 1 ? priceOf(chances.action)
                               : std::lerp(priceOf(chances.fallback), priceOf(chances.action), chances.chance);
}

double chanceOfSameAction(const ActionChances& a, const ActionChances& b) {
    const auto same = [](const std::string* x, const std::string* y) {
        return x == nullptr || y == nullptr ? x == y : *x == *y;
    };
    const auto chanceIn = [&](const ActionChances& chances, const std::string* name) {
        return (same(chances.action, name) ? chances.chance : 0) +
               (same(chances.fallback, name) ? 1 - chances.chance : 0);
    };
    return std::min(a.chance, chanceIn(b, a.action)) + std::min(1 - a.chance, chanceIn(b, a.fallback));
}

CohortPtr cohortForOld(const Contract& before, const CohortPtr& cohort, Progress& progress) {
    CohortSource source = cohort->source;
    const bool hasOldScores = std::ranges::count(cohort->columns, before.settings.score) > 0;
    if (hasOldScores) {
        source.settings.score = before.settings.score;
        source.settings.scale = before.settings.scale;
        source.settings.reverse = before.settings.reverse;
    } else if ((before.settings.scale == Scale::Raw) != (source.settings.scale == Scale::Raw)) {
        throw InputError(
            "One version takes raw scores and the other does not, and this cohort has only one of the two columns.");
    }
    // The ids say who of equals wins a slot.
    if (before.terms.capacity && std::ranges::all_of(before.settings.id, [&](const std::string& name) {
            return std::ranges::count(cohort->columns, name) > 0;
        })) {
        source.settings.id = before.settings.id;
    }
    if (before.terms.hasGroups()) {
        source.settings.by = before.terms.groupColumn;
    }
    if (source == cohort->source) {
        return cohort;
    }
    try {
        const auto other = std::make_shared<Cohort>(readCohort(source, progress));
        other->requireUsable();
        return other;
    } catch (const InputError& error) {
        throw InputError("Version " + std::to_string(before.version) + " reads " + inQuotes(source.settings.score) +
                         " on the scale " + inQuotes(kScaleNames(source.settings.scale)) +
                         ", and cannot decide this cohort, so only the terms can be compared. " + error.what());
    }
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
            const ActionChances then = twin ? old.chancesOf(*twin->first, twin->second) : ActionChances{};
            const ActionChances chances = current.chancesOf(chunk, row);
            const GroupRule* groupRule = current.groupRuleOf(chunk, row);
            const CostTable& costs = groupRule != nullptr ? groupRule->costs : after.terms.costs;
            parts[c].changedRows += chunk.count(row) * (1 - chanceOfSameAction(then, chances));
            parts[c].costChange +=
                chunk.count(row) * chunk.weight(row) *
                (costOf(chances, costs, chunk.outcomes[row]) - costOf(then, costs, chunk.outcomes[row]));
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
