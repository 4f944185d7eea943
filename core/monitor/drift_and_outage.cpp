#include "monitor/drift_and_outage.h"

#include "base/format.h"

namespace calibrant {
namespace {

/// The chance of a false alarm that each kind of alert may spend over all its comparisons.
constexpr double kFalseAlarmRate = 0.002;
constexpr double kDriftedIndex = 0.2;
constexpr double kDriftedOdds = 3;
/// The share of records or outcomes that may fail to join in a sound pipeline.
constexpr double kUsualExceptions = 0.05;

/// A share of so many cases.
struct Portion {
    double share = 0;
    double cases = 0;

    static Portion of(double part, double whole) { return {whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0, whole}; }

    /// By Chernoff's bound, cases drawn at `rate` lie this far to one side with a chance of at most exp(−surprise).
    /// Unlike a normal approximation, it holds for few cases and for rare ones.
    [[nodiscard]] double surpriseAt(double rate) const {
        const auto term = [](double seen, double expected) { return seen > 0 ? seen * std::log(seen / expected) : 0; };
        return cases > 0 ? cases * (term(share, rate) + term(1 - share, 1 - rate)) : 0;
    }
    /// The same for two samples that are drawn at one unknown rate: half the statistic of a G-test.
    [[nodiscard]] double surpriseBeside(const Portion& other) const {
        const double pooled = (share * cases + other.share * other.cases) / (cases + other.cases);
        return pooled > 1e-12 && pooled < 1 - 1e-12 ? surpriseAt(pooled) + other.surpriseAt(pooled) : 0;
    }
};

double surpriseNeeded(std::size_t comparisons) {
    return std::log(static_cast<double>(comparisons) / kFalseAlarmRate);
}

/// How many unweighted rows would know a share as well as the evidence does, at the least: every row is taken to be as
/// heavy as those of its heaviest part.
double signedCases(const Report& report) {
    double heaviest = std::max(report.weighting.pooled.events, report.weighting.pooled.nonEvents);
    for (const Bin& bin : report.bins) {
        const WeightSpread spread = report.weighting.spreadOf(bin.sums);
        heaviest =
            std::max({heaviest, spread.events, spread.nonEvents, bin.sums.eventWeight / std::max(1.0, bin.sums.events),
                      bin.sums.nonEventWeight / std::max(1.0, bin.sums.nonEvents())});
    }
    return std::min(report.all.rows, report.all.weight() / heaviest);
}

std::string whenIn(const LiveDays& stretch) {
    return stretch.days.from == stretch.days.to
               ? "On " + toText(stretch.days.from)
               : "From " + toText(stretch.days.from) + " to " + toText(stretch.days.to);
}

/// Some of the cases, live and in the signed evidence.
struct Shift {
    /// Completes "… of the cases".
    std::string what;
    Portion live;
    Portion promised;

    [[nodiscard]] bool isManyfold() const {
        const double rise = live.share * (1 - promised.share);
        const double fall = promised.share * (1 - live.share);
        return std::max(rise, fall) >= kDriftedOdds * std::min(rise, fall);
    }
};

/// Each bin, each run of bins from the first, which shows a shift that fine bins hide, and each action, which shows one
/// within a bin.
std::vector<Shift> shiftsIn(const LiveDays& live, const Contract& contract) {
    const Report& report = contract.report;
    const double scored = live.scored();
    const double cases = signedCases(report);
    std::vector<Shift> shifts;
    const auto add = [&](std::string what, double count, double weight) {
        shifts.push_back(
            {std::move(what), Portion::of(count, scored), {Portion::of(weight, report.all.weight()).share, cases}});
    };
    double countBelow = 0;
    double weightBelow = 0;
    for (std::size_t i = 0; i < report.bins.size(); ++i) {
        const Bin& bin = report.bins[i];
        add("had a probability in " + bin.label(), live.byBin[i], bin.sums.weight());
        countBelow += live.byBin[i];
        weightBelow += bin.sums.weight();
        if (i > 0) {
            add("had a probability in " + Bin{report.bins[0].lower, bin.upper, bin.isLast, {}, {}}.label(), countBelow,
                weightBelow);
        }
    }
    for (std::size_t i = 0; i < live.byAction.size(); ++i) {
        add("had a score that calls for " + inQuotes(contract.terms.costs.actions[i].name), live.byAction[i],
            report.ranges.at(i).weight());
    }
    return shifts;
}

/// Keeps the message of the gravest finding of one kind; of equals, the last.
class Gravest {
public:
    void offer(double gravity, std::string message) {
        if (gravity >= gravity_) {
            gravity_ = gravity;
            message_ = std::move(message);
        }
    }
    [[nodiscard]] const std::string& message() const { return message_; }

private:
    double gravity_ = -kInfinity;
    std::string message_;
};

std::string driftIn(const std::vector<LiveDays>& stretches, const Contract& contract) {
    Gravest found;
    for (const LiveDays& stretch : stretches) {
        const double index = driftOf(stretch, contract.report).stabilityIndex;
        const std::vector<Shift> shifts = shiftsIn(stretch, contract);
        const double needed = surpriseNeeded(2 * shifts.size() * stretches.size());
        for (const Shift& shift : shifts) {
            const double surprise = shift.live.surpriseBeside(shift.promised);
            if (surprise > needed && (index >= kDriftedIndex || shift.isManyfold())) {
                found.offer(surprise, whenIn(stretch) + ", " + format::percent(shift.live.share) + " of " +
                                          format::counted(shift.live.cases, "scored case") + ' ' + shift.what +
                                          ", against " + format::percent(shift.promised.share) +
                                          " in the signed evidence (population stability index " +
                                          format::fixed(index, 2) +
                                          "). Check the model and its inputs. If the cases have changed, sign a new "
                                          "version on recent ones.");
            }
        }
    }
    return found.message();
}

std::string outageIn(const std::vector<LiveDays>& stretches, const Contract& contract) {
    const Report& report = contract.report;
    const Portion promised{Portion::of(report.held.weight(), report.all.weight()).share, signedCases(report)};
    const double limit = std::max(promised.share, std::min(contract.terms.gates.maxHeldShare, 0.5));
    const double needed = surpriseNeeded(stretches.size());
    Gravest found;
    for (const LiveDays& stretch : stretches) {
        const Portion held = Portion::of(stretch.held(), stretch.decisions);
        if (held.share > limit && std::min(held.surpriseAt(limit), held.surpriseBeside(promised)) > needed) {
            found.offer(held.share, whenIn(stretch) + ", " + format::amount(stretch.held()) + " of " +
                                        format::counted(held.cases, "case") + " were held, most as " +
                                        kReasonNames(commonestOf(stretch.heldBy)) +
                                        ". Check what the service sends, and which contract it uses.");
        }
    }
    return found.message();
}

/// Whether the ids of the outcomes that match no decision are likely to be those of decisions that lack an outcome.
/// Unmatched outcomes alone prove nothing, since a table of outcomes may well hold other cases too. Empty if not.
std::string lackOfOutcomes(const LiveLog& log, const LogWindows& stretches) {
    const UnmatchedOutcomes& unmatched = log.unmatched;
    const LiveDays& whole = stretches.whole;
    if (unmatched.all.count == 0 || whole.decisions == 0) {
        return {};
    }
    if (unmatched.joined == 0) {
        return "No outcome joins a decision";
    }
    const double needed = surpriseNeeded(2 + stretches.recent.size() + stretches.lastDue.size());
    const Portion lacking = Portion::of(whole.due - whole.dueLabelled, whole.due);
    if (lacking.share > kUsualExceptions && lacking.surpriseAt(kUsualExceptions) > needed &&
        2 * unmatched.all.count >= whole.due - whole.dueLabelled) {
        return format::counted(whole.due - whole.dueLabelled, "outcome") + " that are due have not joined";
    }
    const Portion unjoined = Portion::of(unmatched.afterFirstJoin, unmatched.afterFirstJoin + unmatched.joined);
    if (whole.due == 0 && unjoined.share > 0.5 && unjoined.surpriseAt(0.5) > needed &&
        2 * whole.labelled < whole.decisions) {
        return "Most outcomes join no decision";
    }
    Gravest found;
    const auto judge = [&](const LiveDays& stretch, double LiveDays::* part, double LiveDays::* of, double unmatched) {
        const Portion own = Portion::of(stretch.*part, stretch.*of);
        const Portion rest = Portion::of(whole.*part - stretch.*part, whole.*of - stretch.*of);
        if (const double shortfall = (rest.share - own.share) * own.cases;
            2 * own.share < rest.share && own.surpriseBeside(rest) > needed && 2 * unmatched >= shortfall) {
            found.offer(shortfall, whenIn(stretch) + ", " + format::percent(own.share) +
                                       " of the decisions have an outcome, against " + format::percent(rest.share) +
                                       " on other days");
        }
    };
    for (const LiveDays& stretch : stretches.lastDue) {
        judge(stretch, &LiveDays::dueLabelled, &LiveDays::due, unmatched.all.count);
    }
    // Young decisions lack outcomes anyway, so only the newest outcomes can be theirs.
    for (const LiveDays& stretch : stretches.recent) {
        judge(stretch, &LiveDays::labelled, &LiveDays::decisions, unmatched.newest);
    }
    return found.message();
}

std::string disputesIn(const std::vector<LiveDays>& stretches) {
    Gravest found;
    for (const LiveDays& stretch : stretches) {
        const Portion disputed = Portion::of(stretch.disputed, stretch.disputed + stretch.decisions);
        if (disputed.share > kUsualExceptions &&
            disputed.surpriseAt(kUsualExceptions) > surpriseNeeded(stretches.size())) {
            found.offer(disputed.share, whenIn(stretch) + ", " + format::amount(stretch.disputed) + " of " +
                                            format::counted(disputed.cases, "record") +
                                            " are left out, because their ids have other decisions too. Give each "
                                            "decision an id of its own.");
        }
    }
    return found.message();
}

std::string exceptionsIn(const LiveLog& log, const LogWindows& stretches, const std::vector<LiveDays>& judged) {
    const std::string lack = lackOfOutcomes(log, stretches);
    if (lack.empty()) {
        return disputesIn(judged);
    }
    return lack + ". The log has no decision for " + format::counted(log.unmatched.all.count, "outcome") +
           ", such as " + quotedList(log.unmatched.all.ids) + "; its own ids are like " +
           inQuotes(log.id(log.cases.size() - 1)) + ". Check that both files spell the ids alike.";
}

} // namespace

Drift driftOf(const LiveDays& live, const Report& promised) {
    const double scored = live.scored();
    if (scored == 0) {
        return {};
    }
    Drift drift{0, 0};
    const auto compare = [&](double share, double signedShare) {
        drift.movedShare += std::abs(share - signedShare) / 2;
        drift.stabilityIndex += (share - signedShare) * std::log(std::max(share, 0.5 / scored) /
                                                                 std::max(signedShare, 0.5 / promised.all.rows));
    };
    double signedOutside = 1;
    for (std::size_t i = 0; i < promised.bins.size(); ++i) {
        const double signedShare = promised.bins[i].sums.weight() / promised.all.weight();
        compare(live.byBin[i] / scored, signedShare);
        signedOutside -= signedShare;
    }
    if (live.byBin.back() > 0 || signedOutside > 1e-9) {
        compare(live.byBin.back() / scored, signedOutside);
    }
    return drift;
}

std::vector<Alert> surveil(const LiveLog& log, const LogWindows& stretches) {
    std::vector<LiveDays> judged{stretches.whole};
    judged.insert(judged.end(), stretches.recent.begin(), stretches.recent.end());
    std::vector<Alert> alerts{{Alert::Kind::Drift, driftIn(judged, log.contract)},
                              {Alert::Kind::Outage, outageIn(judged, log.contract)},
                              {Alert::Kind::NotJoined, exceptionsIn(log, stretches, judged)}};
    std::erase_if(alerts, [](const Alert& alert) { return alert.message.empty(); });
    return alerts;
}

} // namespace calibrant
