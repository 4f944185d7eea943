#include "policy/gates.h"

#include "base/format.h"
#include "policy/bin_status.h"
#include "policy/probability_gates.h"
#include "policy/verdict.h"

namespace calibrant {
namespace {

using format::amount;
using format::counted;
using format::percent;

class GateKeeper {
public:
    GateKeeper(const Report& report, const EvaluationTerms& terms, const ResolvedPolicy* policy)
        : report_(report), terms_(terms), policy_(policy), gates_(terms.gates) {}

    Qualification run(Instant now) {
        if (report_.bins.empty()) {
            fail({Gate::Brier,
                  "These scores are raw: they rank cases, but are not probabilities that could be judged or priced.",
                  "Fit a calibrator."});
            result_.unchecked = {Gate::Support, Gate::Coverage,   Gate::Events, Gate::Gap,
                                 Gate::Bias,    Gate::Resolution, Gate::Regret};
        } else {
            probabilities();
            coverage();
        }
        slices();
        unique();
        window();
        mature(now);
        fresh(now);
        heldOut();
        std::erase_if(result_.unchecked, [this](Gate gate) { return result_.hasFailed(gate); });
        std::ranges::stable_partition(result_.failures, &Failure::showsError);
        return result_;
    }

private:
    void fail(Failure failure) { result_.failures.push_back(std::move(failure)); }

    /// Each member is judged on its own rows.
    void probabilities() {
        if (policy_ == nullptr || !policy_->hasGroups()) {
            result_ = judgeProbabilities(report_, terms_, policy_);
            return;
        }
        auto rows = report_.members.begin();
        for (const ResolvedPolicy& member : policy_->members) {
            Qualification own = judgeProbabilities(*rows++, member, &member);
            std::ranges::copy_if(own.unchecked, std::back_inserter(result_.unchecked),
                                 [this](Gate gate) { return !result_.isUnchecked(gate); });
            for (Failure& failure : own.failures) {
                failure.finding = "Group " + inQuotes(member.group) + ": " + failure.finding;
                failure.group = member.group;
                fail(failure);
            }
            if (own.regret) {
                result_.regret = result_.regret.value_or(Regret{}) += *own.regret;
            }
        }
        if (gates_.version > 1 && result_.verdict() != Verdict::Wrong) {
            std::ranges::copy(errorsInPooledRows(report_, terms_, result_.regret),
                              std::back_inserter(result_.failures));
        }
    }

    void slices() {
        const auto& found = report_.slices;
        const std::optional<Regret> regret = result_.regret;
        result_.toleratedSlices = found ? found->slices.size() : 0;
        if (!found || found->columnsSearched == 0 || (!regret && !found->slices.empty())) {
            result_.unchecked.push_back(Gate::Slices);
            return;
        }
        // Waiving the bound on regret, for want of events, waives no error that is shown.
        const double limit = std::isinf(gates_.maxRegret) ? gates_.defaults().maxRegret : gates_.maxRegret;
        const auto failOn = [&](std::size_t slice, const std::string& together, double share) {
            --result_.toleratedSlices;
            fail({.gate = Gate::Slices,
                  .finding = "The model is wrong for " + describeSlice(found->slices[slice], report_, policy_) + ". " +
                             together + " adds " + upperPercent(share) + " to the cost of its mistakes, where " +
                             percent(limit) + " is allowed.",
                  .remedy = "Is a column of this slice known only after the outcome? Then say so (after_outcome). "
                            "Otherwise mend the model, hold these cases, or accept the slice with a reason.",
                  .cause = Failure::Cause::BeyondChance,
                  .slice = slice});
        };
        std::vector<std::size_t> lesser;
        double lesserCost = 0;
        for (std::size_t i = 0; regret && i < found->slices.size(); ++i) {
            const double cost = costOf(found->slices[i], report_, *policy_);
            if (terms_.slices.accepted.contains(found->slices[i].description)) {
                continue;
            }
            if (exceeds(regret->shareOf(cost), limit)) {
                failOn(i, "That", regret->shareOf(cost));
            } else {
                lesser.push_back(i);
                lesserCost += cost;
            }
        }
        // An error must not pass for having been found in pieces.
        if (regret && exceeds(regret->shareOf(lesserCost), limit)) {
            failOn(lesser[0], "With " + counted(static_cast<double>(lesser.size() - 1), "lesser slice") + ", that",
                   regret->shareOf(lesserCost));
        }
    }

    void coverage() {
        const double rows = report_.held.weight() / report_.all.weight();
        const double events = report_.all.events > 0 ? report_.held.eventWeight / report_.all.eventWeight : 0;
        if (exceeds(std::max(rows, events), gates_.maxHeldShare)) {
            fail({Gate::Coverage,
                  percent(rows) + " of the rows and " + percent(events) + " of the events are held; the limit is " +
                      percent(gates_.maxHeldShare) + ".",
                  "Hold fewer bins, use wider bins, or collect more rows there."});
        }
    }

    void unique() {
        const RowChecks& checks = report_.checks;
        const auto example = [](const std::optional<Repeat>& repeat) {
            if (!repeat) {
                return std::string();
            }
            std::vector<std::string> lines;
            std::ranges::transform(repeat->lines, std::back_inserter(lines),
                                   [](std::uint32_t line) { return std::to_string(line); });
            return (repeat->columns.size() == 1 ? " In the column " : " In the columns ") +
                   quotedList(repeat->columns) + ", " + quotedList(repeat->values) + " is on lines " + join(lines) +
                   ".";
        };
        if (!checks.repeatedIds && !checks.repeatedEntities) {
            result_.unchecked.push_back(Gate::Unique);
        }
        if (const double repeats = checks.repeatedIds.value_or(0); repeats > 0) {
            fail({Gate::Unique,
                  "An id is repeated in " + counted(repeats, "row") + "; no case may count twice." +
                      example(checks.firstRepeatedId),
                  "Remove the repeats, or choose the columns that together identify a case."});
        }
        if (const double repeats = checks.repeatedEntities.value_or(0); repeats > 0) {
            fail({Gate::Unique,
                  "An entity is repeated in " + counted(repeats, "row") + "; none may count twice." +
                      example(checks.firstRepeatedEntity),
                  "Keep one row of each entity."});
        }
    }

    void window() {
        const auto& window = terms_.scope.window;
        const auto& dates = report_.checks.dates;
        if (!window || !dates) {
            result_.unchecked.push_back(Gate::Window);
        } else if (dates->from < window->from || dates->to > window->to) {
            fail({Gate::Window,
                  "The rows run from " + toText(dates->from) + " to " + toText(dates->to) + ", which puts " +
                      (report_.checks.outsideWindow > 0 ? amount(report_.checks.outsideWindow) : "some") +
                      " outside the evaluation window, " + toText(window->from) + " to " + toText(window->to) + ".",
                  "Widen the window, or filter those rows out."});
        }
    }

    /// Without a horizon the two gates of the clock cannot pass, but they fail if they would with a horizon of 0.
    void mature(Instant now) {
        const auto endOf = [](const std::optional<DateRange>& range) {
            return range ? std::optional(range->to) : std::nullopt;
        };
        const std::optional<Day> latest = std::max(endOf(terms_.scope.window), endOf(report_.checks.dates));
        const std::int64_t horizon = terms_.scope.horizonDays.value_or(0);
        if (latest && plusDays(startOf(*latest), horizon) > now) {
            fail({Gate::Mature,
                  "Outcomes of cases up to " + toText(*latest) + " are not final until " +
                      toText(dayOf(plusDays(startOf(*latest), horizon))) + ".",
                  "Wait until then, or end the window earlier and leave out the later rows."});
        } else if (!latest || !terms_.scope.horizonDays) {
            result_.unchecked.push_back(Gate::Mature);
        }
    }

    void fresh(Instant now) {
        const auto& window = terms_.scope.window;
        if (const auto until = freshUntil(terms_); window && until && *until < now) {
            const double age = gates_.maxAgeDays + dayOf(now).number - dayOf(*until).number;
            fail({Gate::Fresh,
                  "The evidence ends on " + toText(window->to) + " and is " + counted(age, "day") +
                      " old; the limit is " + counted(gates_.maxAgeDays, "day") + ".",
                  "Evaluate on recent cases, or raise the limit on the age of evidence, which approvers will see."});
        } else if (!window || !terms_.scope.horizonDays) {
            result_.unchecked.push_back(Gate::Fresh);
        }
    }

    void heldOut() {
        const auto shared = report_.checks.sharedWithFit;
        if (!shared) {
            result_.unchecked.push_back(Gate::HeldOut);
        } else if (*shared > 0) {
            fail({Gate::HeldOut,
                  "The calibrator was fitted on " + counted(*shared, "row") +
                      " of this cohort, or on their ids or entities; none may be shared.",
                  "Fit it on other cases, or on a share of this cohort."});
        }
    }

    const Report& report_;
    const EvaluationTerms& terms_;
    /// Null without costs.
    const ResolvedPolicy* policy_;
    const Gates& gates_;
    Qualification result_;
};

} // namespace

Qualification qualify(const Report& report, const ResolvedTerms& resolved, Instant now) {
    return GateKeeper(report, *resolved, resolved.policy()).run(now);
}

Qualification qualifyGroup(const Report& report, const ResolvedTerms& resolved) {
    Qualification result;
    if (!report.bins.empty()) {
        result = judgeProbabilities(report, *resolved, resolved.policy());
    }
    // A group's share of the events may leave a calibrated model no better than that group's base rate.
    std::erase_if(result.failures,
                  [](const Failure& failure) { return !failure.showsError() || failure.gate == Gate::Brier; });
    const Sums decided = report.decided();
    if (result.qualified() && statusOf(decided, report.weighting, resolved->gates, report.peers) != BinStatus::Ok) {
        result.failures.push_back({Gate::Events,
                                   "No error shows beyond chance, but " + counted(decided.rows, "row") + " with " +
                                       counted(decided.events, "event") + " cannot rule one out.",
                                   "Collect more labelled rows of this group."});
    }
    return result;
}

Qualification qualificationOfMember(const Qualification& whole, const std::string& name) {
    Qualification own;
    std::ranges::copy_if(whole.failures, std::back_inserter(own.failures),
                         [&](const Failure& failure) { return failure.group == name; });
    return own;
}

std::optional<Instant> freshUntil(const Declarations& terms) {
    if (!terms.scope.window) {
        return std::nullopt;
    }
    return plusDays(startOf(terms.scope.window->to),
                    terms.scope.horizonDays.value_or(0) + static_cast<std::int64_t>(terms.gates.maxAgeDays));
}

} // namespace calibrant
