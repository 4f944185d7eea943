#include "study/effect.h"

#include "base/error.h"
#include "base/format.h"
#include "contract/server.h"
#include "contract/slots.h"
#include "evidence/parallel.h"
#include "evidence/read_cohort.h"
#include "study/case_ids.h"

namespace calibrant {
namespace {

/// A row gets `action` with this chance, and otherwise `fallback`. Null is a hold.
struct Fate {
    const std::string* action = nullptr;
    double chance = 1;
    const std::string* fallback = nullptr;
};

/// A cohort's scores have been scaled and reversed as they were read.
Reading readingOfCohortScores(const Reading& reading) {
    Reading done;
    done.scale = reading.scale == Scale::Raw ? Scale::Raw : Scale::Probability;
    return done;
}

/// The score as the file has it, which goes into a `score_id`: the shortest that would have been read as `score`.
double scoreAsSent(double score, const Reading& reading) {
    const double forward = reading.reverse ? reversedScore(score, reading.scale) : score;
    if (reading.scale == Scale::Raw || (reading.scale == Scale::Probability && !reading.reverse)) {
        return forward;
    }
    const double rough =
        reading.scale == Scale::Logit ? logit(forward) : forward * (reading.scale == Scale::Percent ? 100 : 1);
    for (int digits = 1; digits <= 16 && std::isfinite(rough); ++digits) {
        if (const double sent = format::significant(rough, digits);
            scoreAsRead(sent, reading.scale, reading.reverse) == score) {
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
          judge_(contract.terms, readingOfCohortScores(contract.reading), contract.calibrator), scoreIds_(contract) {
        if (const auto& capacity = contract.terms.capacity) {
            double weight = 0;
            forEachRow(progress,
                       [&](const RowChunk& chunk, std::size_t row) { weight += chunk.count(row) * chunk.weight(row); });
            slots_.emplace(capacity->limit * weight / capacity->batchSize).shareAmong([&](const auto& visit) {
                forEachRow(progress, [&](const RowChunk& chunk, std::size_t row) {
                    if (const auto claim = judge_.rule(chunk.scores[row], groupOf(chunk, row)).claim) {
                        visit(*claim, [&] { return lotAt(chunk, row); }, chunk.count(row) * chunk.weight(row));
                    }
                });
            });
        }
    }

    [[nodiscard]] const Cohort& cohort() const { return *cohort_; }
    [[nodiscard]] const Rulebook::Page* pageOf(const RowChunk& chunk, std::size_t row) const {
        return judge_.rulebook().pageFor(groupOf(chunk, row));
    }

    [[nodiscard]] Fate fateOf(const RowChunk& chunk, std::size_t row) const {
        Ruling ruling = judge_.rule(chunk.scores[row], groupOf(chunk, row));
        const auto action = [&] { return ruling.action ? &ruling.page->costs.actions[*ruling.action].name : nullptr; };
        Fate fate{action()};
        if (ruling.claim && slots_) {
            fate.chance = slots_->shareOf(*ruling.claim, [&] { return lotAt(chunk, row); });
            ruling.turnAway();
            fate.fallback = action();
        }
        return fate;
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
            scoreIds_.digestOf(id, scoreAsSent(chunk.scores[row], cohort_->source.reading), groupOf(chunk, row)));
    }

    CohortPtr cohort_;
    Judge judge_;
    ScoreIds scoreIds_;
    std::optional<Slots> slots_;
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
    const bool hasOldScores = std::ranges::count(cohort->columns, before.reading.score) > 0;
    if (hasOldScores) {
        source.reading.score = before.reading.score;
        source.reading.scale = before.reading.scale;
        source.reading.reverse = before.reading.reverse;
    } else if ((before.reading.scale == Scale::Raw) != (source.reading.scale == Scale::Raw)) {
        throw InputError(
            "One version takes raw scores and the other does not, and this cohort has only one of the two columns.");
    }
    // The ids say who of equals wins a slot.
    if (before.terms.capacity && std::ranges::all_of(before.reading.id, [&](const std::string& name) {
            return std::ranges::count(cohort->columns, name) > 0;
        })) {
        source.reading.id = before.reading.id;
    }
    if (before.terms.groups) {
        source.reading.by = before.terms.groups->column;
    }
    if (source == cohort->source) {
        return cohort;
    }
    try {
        const auto other = std::make_shared<Cohort>(readCohort(source, progress));
        other->requireUsable();
        return other;
    } catch (const InputError& error) {
        throw InputError("Version " + std::to_string(before.version) + " reads " + inQuotes(source.reading.score) +
                         " on the scale " + inQuotes(kScaleNames(source.reading.scale)) +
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
