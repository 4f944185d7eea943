#include "policy/gates.h"

#include "base/format.h"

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
            result_.unchecked = {Gate::Support, Gate::Coverage, Gate::Events, Gate::Gap, Gate::Bias, Gate::Resolution};
        } else {
            policy_ != nullptr && policy_->hasGroups() ? judgeMembers() : judgeProbabilities();
            coverage();
            std::erase_if(result_.unchecked, [this](Gate gate) { return result_.hasFailed(gate); });
        }
        unique();
        window();
        mature(now);
        fresh(now);
        heldOut();
        return result_;
    }

private:
    void judgeProbabilities() {
        binSupport();
        actionSupport();
        events();
        gap();
        biasByTenth();
        biasByAction();
        brier();
        resolution();
        noteWhatHadNothingToJudge();
    }

    /// A gate that found no fault because it had too few rows to look at has not been passed.
    void noteWhatHadNothingToJudge() {
        const auto has = [&](BinStatus status) { return !binsThatAre(status).empty(); };
        if (has(BinStatus::Thin) || !has(BinStatus::Ok)) {
            leaveUnchecked(Gate::Gap);
        }
        if (report_.decided().rows < gates_.minSupport) {
            leaveUnchecked(Gate::Bias);
        }
        if (report_.decided().rows == 0) {
            leaveUnchecked(Gate::Support);
        }
    }

    void leaveUnchecked(Gate gate) {
        if (!result_.isUnchecked(gate)) {
            result_.unchecked.push_back(gate);
        }
    }

    /// Each on its own rows.
    void judgeMembers() {
        auto member = report_.members.begin();
        for (const ResolvedPolicy& policy : policy_->members) {
            const std::string& name = policy.group;
            GateKeeper own(*member++, policy, &policy);
            own.judgeProbabilities();
            std::ranges::for_each(own.result_.unchecked, [this](Gate gate) { leaveUnchecked(gate); });
            for (Failure& failure : own.result_.failures) {
                failure.finding = "Group " + inQuotes(name) + ": " + failure.finding;
                failure.group = name;
                fail(failure);
            }
        }
    }

    void fail(Failure failure) { result_.failures.push_back(std::move(failure)); }

    [[nodiscard]] std::vector<std::size_t> binsThatAre(BinStatus status) const {
        std::vector<std::size_t> found;
        for (std::size_t i = 0; i < report_.bins.size(); ++i) {
            if (report_.bins[i].status == status) {
                found.push_back(i);
            }
        }
        return found;
    }

    [[nodiscard]] std::string labelsOf(const std::vector<std::size_t>& bins) const {
        std::vector<std::string> labels;
        for (std::size_t i = 0; i < std::min<std::size_t>(bins.size(), 3); ++i) {
            labels.push_back(report_.bins[bins[i]].label());
        }
        const auto more = static_cast<double>(bins.size() - labels.size());
        return join(labels) + (more > 0 ? " and " + counted(more, "more bin") : "");
    }

    void binSupport() {
        const std::string needed = counted(gates_.minSupport, "row");
        if (const auto empty = binsThatAre(BinStatus::Empty); !empty.empty()) {
            fail({Gate::Support,
                  "No rows have a score in " + labelsOf(empty) + ", so nothing supports a decision there.",
                  "A bin needs " + needed + ": hold these scores, or use automatic bins.", Failure::Cause::EmptyBins,
                  empty});
        }
        if (const auto thin = binsThatAre(BinStatus::Thin); !thin.empty()) {
            const std::string rows = thin.size() == 1 ? " has only " + counted(report_.bins[thin[0]].sums.rows, "row")
                                                      : " have too few rows";
            fail({Gate::Support, labelsOf(thin) + rows + " to support a decision; a bin needs " + needed + ".",
                  "Hold these scores, use automatic bins, or collect more rows.", Failure::Cause::ThinBins, thin});
        }
    }

    [[nodiscard]] bool reachesAnOpenBin(std::size_t action) const {
        const std::vector<double>& cuts = terms_.rule.thresholds;
        const double from = action == 0 ? 0 : cuts[action - 1];
        const double to = action == cuts.size() ? kInfinity : cuts[action];
        return from < to && std::ranges::any_of(
                                report_.bins,
                                [&](const Bin& bin) {
                                    const bool startsInTime = from < bin.upper || (bin.isLast && from == bin.upper);
                                    return bin.status != BinStatus::Held && startsInTime && to > bin.lower;
                                });
    }

    void actionSupport() {
        for (std::size_t i = 0; policy_ != nullptr && i < report_.ranges.size(); ++i) {
            if (report_.ranges[i].rows < gates_.minSupport && reachesAnOpenBin(i)) {
                fail({Gate::Support,
                      "The action " + inQuotes(policy_->costs.actions[i].name) + " rests on " +
                          counted(report_.ranges[i].rows, "row") + " and needs " + amount(gates_.minSupport) + ".",
                      "Put a bin edge at the threshold and hold that side.",
                      Failure::Cause::ThinAction,
                      {},
                      i});
            }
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

    void events() {
        const Sums decided = report_.decided();
        if (std::min(decided.events, decided.nonEvents()) < gates_.minEvents) {
            fail({Gate::Events,
                  "The rows not held have " + counted(decided.events, "event") + " and " +
                      counted(decided.nonEvents(), "non-event") + "; each needs " + amount(gates_.minEvents) + ".",
                  "Collect more labelled rows."});
        }
    }

    static std::string forecastOf(const Sums& sums) {
        return "the model predicts " + percent(sums.meanScore()) + " but " + percent(sums.eventRate()) + " were events";
    }

    [[nodiscard]] std::string worstGapOf(const std::vector<std::size_t>& bins) const {
        const Bin& worst = report_.bins[std::ranges::max(bins, {}, [&](auto i) { return report_.bins[i].sums.gap(); })];
        const auto others = static_cast<double>(bins.size() - 1);
        return "In " + worst.label() + ' ' + forecastOf(worst.sums) + ": a gap of " +
               format::probability(worst.sums.gap()) + ", where " + format::exact(gates_.maxGap) + " is allowed." +
               (others > 0 ? " The gap is too large in " + counted(others, "more bin") + "." : "");
    }

    void gap() {
        if (const auto bins = binsThatAre(BinStatus::Miscalibrated); !bins.empty()) {
            fail({Gate::Gap, worstGapOf(bins), "Recalibrate the model, or hold these scores.",
                  Failure::Cause::MiscalibratedBins, bins});
        }
        if (const auto bins = binsThatAre(BinStatus::Inconclusive); !bins.empty()) {
            fail({Gate::Gap, worstGapOf(bins) + " There are too few rows to tell it from chance.",
                  "Use automatic or wider bins, or collect more rows.", Failure::Cause::InconclusiveBins, bins});
        }
    }

    [[nodiscard]] bool isBeyondChance(const Sums& sums) const {
        const double q = std::ranges::min({sums.meanScore(), sums.eventRate()}, {},
                                          [](double rate) { return std::abs(rate - 0.5); });
        return sums.rows > 0 &&
               exceeds(sums.gap(), 3.3 * std::sqrt(q * (1 - q) / report_.weighting.effectiveCount(sums, q)));
    }

    void biasByTenth() {
        const Sums* worst = nullptr;
        for (const Sums& tenth : report_.tenths) {
            if (isBeyondChance(tenth) && exceeds(tenth.gap(), worst != nullptr ? worst->gap() : gates_.maxGap)) {
                worst = &tenth;
            }
        }
        if (worst != nullptr) {
            const auto index = static_cast<double>(worst - report_.tenths.data());
            fail({Gate::Bias,
                  "For the " + counted(worst->rows, "row") + " from " + format::edge(index / 10) + " to " +
                      format::edge((index + 1) / 10) + ' ' + forecastOf(*worst) +
                      ": beyond chance, and over the allowed gap of " + format::exact(gates_.maxGap) + ".",
                  "Recalibrate the model; other bins will not mend this."});
            result_.failures.back().rows = worst->rows;
        }
    }

    void biasByAction() {
        const std::vector<Sums> ranges = policy_ != nullptr ? report_.ranges : std::vector{report_.decided()};
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            const double oddsRatio = std::exp(std::abs(logit(ranges[i].eventRate()) - logit(ranges[i].meanScore())));
            if (isBeyondChance(ranges[i]) && exceeds(oddsRatio, gates_.maxOddsRatio)) {
                const std::string where =
                    "For the " + counted(ranges[i].rows, "row") +
                    (policy_ != nullptr ? " under " + inQuotes(policy_->costs.actions[i].name) : "");
                const char* direction = ranges[i].eventRate() > ranges[i].meanScore() ? "understated" : "overstated";
                fail({Gate::Bias,
                      where + ' ' + forecastOf(ranges[i]) + ". The odds are " + direction + ' ' + amount(oddsRatio) +
                          " times, where " + format::exact(gates_.maxOddsRatio) + " is allowed.",
                      "Recalibrate the model before its scores are priced as probabilities.",
                      Failure::Cause::Other,
                      {},
                      i,
                      {},
                      ranges[i].rows});
            }
        }
    }

    void brier() {
        const double brier = report_.metrics.brier.value;
        const double baseline = report_.all.eventRate() * (1 - report_.all.eventRate());
        const std::string measured = "The Brier score is " + format::probability(brier);
        if (exceeds(brier, gates_.maxBrier)) {
            fail({Gate::Brier, measured + ", over the limit of " + format::exact(gates_.maxBrier) + ".",
                  "Check that the score is the probability of this event, or improve the model."});
        } else if (report_.all.rows > 0 && !exceeds(baseline, brier)) {
            fail({Gate::Brier,
                  measured + ", no better than the " + format::probability(baseline) +
                      " of always forecasting the base rate.",
                  "Check that the score is the probability of this event, or improve the model."});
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

    void resolution() {
        if (report_.checks.belowResolution > 0 && terms_.numeric.belowResolution == BelowResolution::Hold) {
            fail({Gate::Resolution,
                  "The probability of " + counted(report_.checks.belowResolution, "row") + " is between 0 and " +
                      format::exact(terms_.numeric.resolution) + ", too small to compute with.",
                  "Treat such probabilities as zero, which a study calls below_resolution."});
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

std::optional<Instant> freshUntil(const Declarations& terms) {
    if (!terms.scope.window) {
        return std::nullopt;
    }
    return plusDays(startOf(terms.scope.window->to),
                    terms.scope.horizonDays.value_or(0) + static_cast<std::int64_t>(terms.gates.maxAgeDays));
}

} // namespace calibrant
