#include "monitor/monitor.h"

#include "base/format.h"
#include "base/text.h"
#include "monitor/drift_and_outage.h"
#include "policy/decision.h"

namespace calibrant {
namespace {

using format::counted;
using format::percent;

class Slicer {
public:
    Slicer(const LiveLog& log, const FairSample& sample, Monitoring& result)
        : log_(log), sample_(sample), terms_(log.contract.terms), result_(result), costs_(log.costsByGroup()),
          decider_(terms_) {
        const Report& promised = log.contract.report;
        const CostTable& table = terms_.costs;
        const Bill bill = promised.bill(terms_);
        result.whole.name = "All";
        result.whole.promisedCost = CostSpread::of(promised, terms_).mean;
        for (std::size_t i = 0; i < table.actions.size(); ++i) {
            const double weight = promised.actions()[i].weight();
            add(result.actions, table.actions[i].name, weight / promised.all.weight()).promisedCost =
                (bill.actions[i].ifEvent + bill.actions[i].ifNoEvent) / weight;
            abstain_ = asciiLower(table.actions[i].name) == "abstain" ? i : abstain_;
        }
        add(result.actions, "hold", promised.held.weight() / promised.all.weight());
        for (const Bin& bin : promised.bins) {
            add(result.bins, bin.label(), bin.sums.weight() / promised.all.weight());
        }
        for (const std::string& name : terms_.hasGroups() ? log.groupNames : std::vector<std::string>()) {
            LiveSlice& group = add(result.groups, name, kUndefined);
            if (const auto index = terms_.memberIndex(name)) {
                const Report& member = promised.members.at(*index);
                group.promisedShare = member.all.weight() / promised.all.weight();
                group.promisedCost = CostSpread::of(member, terms_.members[*index]).mean;
            }
        }
        findPeriods();
    }

    /// The log does not mark batches, so one starts after each pause of over a second; and there were at least enough
    /// of them for the slots that were given out.
    void countSlots(const Capacity& capacity) {
        std::set<std::int64_t> seconds;
        for (const LiveCase& one : log_.cases) {
            seconds.insert(seconds.end(), one.decidedAt.seconds);
        }
        std::vector<double> batches(result_.periods.size());
        for (const std::int64_t second : seconds) {
            batches[periodOfDay_.at(dayOf({second}))] += seconds.contains(second - 1) ? 0 : 1;
        }
        result_.whole.slotCount = 0;
        for (std::size_t i = 0; i < batches.size() && capacity.limit > 0; ++i) {
            LiveSlice& period = result_.periods[i];
            period.slotCount = capacity.limit * std::max(batches[i], std::ceil(period.givenSlots / capacity.limit));
            result_.whole.slotCount += period.slotCount;
        }
        for (std::vector<LiveSlice>* slices : {&result_.groups, &result_.actions, &result_.bins}) {
            for (LiveSlice& slice : *slices) {
                slice.slotCount = result_.whole.slotCount;
            }
        }
    }

    void take(const LiveCase& one) {
        const Facts facts{sample_.isMature(one), sample_.contains(one), priceOf(costs_[one.group], one.action)};
        count(result_.whole, one, facts);
        count(result_.periods[periodOfDay_.at(dayOf(one.decidedAt))], one, facts);
        count(one.isHeld() ? result_.actions.back() : result_.actions[one.action], one, facts);
        if (terms_.hasGroups()) {
            count(result_.groups[one.group], one, facts);
        }
        if (!std::isnan(one.probability)) {
            ++result_.scored;
            if (const std::ptrdiff_t bin = decider_.binOf(one.probability);
                bin >= 0 && bin < std::ssize(result_.bins)) {
                count(result_.bins[bin], one, facts);
            }
        }
        if (!one.isHeld() && !facts.isMature) {
            const Day day = dayOf(log_.outcomeDueAt(one));
            const DateRange known = result_.outcomesDue.value_or(DateRange{day, day});
            result_.outcomesDue = {std::min(known.from, day), std::max(known.to, day)};
        } else if (!one.isHeld() && one.isAudited && result_.estimate) {
            result_.estimate->add(facts.price, one.outcome == 1);
        }
    }

private:
    struct Facts {
        bool isMature = false;
        bool isFair = false;
        Price price;
    };

    static LiveSlice& add(std::vector<LiveSlice>& slices, const std::string& name, double promisedShare) {
        LiveSlice& slice = slices.emplace_back();
        slice.name = name;
        slice.promisedShare = promisedShare;
        return slice;
    }

    void findPeriods() {
        for (const LiveCase& one : log_.cases) {
            periodOfDay_.try_emplace(dayOf(one.decidedAt));
        }
        const int span =
            periodOfDay_.empty() ? 0 : periodOfDay_.rbegin()->first.number - periodOfDay_.begin()->first.number;
        for (auto& [day, index] : periodOfDay_) {
            const std::string name =
                span <= 21 ? toText(day) : periodOf(day, span <= 182 ? Period::Week : Period::Month);
            if (result_.periods.empty() || result_.periods.back().name != name) {
                add(result_.periods, name, kUndefined).promisedCost = result_.whole.promisedCost;
                result_.periodStarts.push_back(day);
            }
            index = result_.periods.size() - 1;
        }
    }

    void count(LiveSlice& slice, const LiveCase& one, const Facts& facts) const {
        ++slice.decisions;
        if (one.isHeld()) {
            ++slice.held;
            ++slice.heldBy[one.reason.value()];
        } else {
            slice.abstentions += one.action == abstain_ ? 1 : 0;
            slice.givenSlots += one.action == limited_ ? 1 : 0;
            slice.turnedAway += one.reason == Reason::Capacity ? 1 : 0;
            slice.overrides += one.taken != one.action ? 1 : 0;
            slice.mature += facts.isMature ? 1 : 0;
            slice.unlabelled += facts.isMature && !one.isLabelled() ? 1 : 0;
        }
        if (facts.isMature && one.isLabelled()) {
            const Price paid =
                one.isHeld() || one.taken == one.action ? facts.price : priceOf(costs_[one.group], one.taken);
            slice.labelledCost += paid.expected(one.outcome);
        }
        if (facts.isFair) {
            slice.fair += Sums::of(one.probability, one.outcome, 1, 1);
            slice.squaredError += (one.probability - one.outcome) * (one.probability - one.outcome);
            if (!one.isHeld()) {
                slice.policyCost.add(facts.price, one.outcome == 1);
            }
        }
    }

    const LiveLog& log_;
    const FairSample& sample_;
    const ResolvedPolicy& terms_;
    Monitoring& result_;
    std::vector<CostTable> costs_;
    Decider decider_;
    std::map<Day, std::size_t> periodOfDay_;
    std::size_t abstain_ = SIZE_MAX;
    std::size_t limited_ = terms_.limitedAction();
};

/// The fair sample is a cohort of probabilities, so the signed gates judge it as they judged the evidence.
Analysis judge(const LiveLog& log, const FairSample& sample, Instant at, Progress& progress) {
    Terms terms = editable(log.contract.terms);
    terms.rule.source = ChosenRule{log.contract.terms.rule.thresholds};
    terms.capacity.reset();
    auto cohort = std::make_shared<Cohort>();
    if (terms.groups) {
        cohort->source.settings.by = terms.groups->column;
        cohort->groupNames = log.groupNames;
    }
    for (const LiveCase& one : log.cases) {
        if (sample.contains(one)) {
            RowChunk& chunk = cohort->chunks.empty() || cohort->chunks.back().size() == 65'536
                                  ? cohort->chunks.emplace_back()
                                  : cohort->chunks.back();
            chunk.scores.push_back(one.probability);
            chunk.outcomes.push_back(static_cast<std::uint8_t>(one.outcome));
            if (terms.groups) {
                chunk.groups.push_back(one.group);
            }
        }
    }
    cohort->recount();
    return price(measure(cohort, progress), terms, at);
}

void addAlerts(Monitoring& result, const LiveLog& log, const FairSample& sample, Instant at) {
    const LiveSlice& all = result.whole;
    const ResolvedPolicy& terms = log.contract.terms;
    const auto alert = [&](Alert::Kind kind, const std::string& message) { result.alerts.push_back({kind, message}); };
    if (all.unlabelled > 0 && !sample.hasAudit()) {
        alert(Alert::Kind::SelectiveLabels,
              "No outcome has come for " + counted(all.unlabelled, "mature case") +
                  ". Those that have one may differ from the rest, so neither cost nor calibration is claimed. " +
                  (sample.auditedWithoutOutcome() > 0
                       ? "Collect the outcome of each audited case: " + format::amount(sample.auditedWithoutOutcome()) +
                             " to go."
                       : "Collect them all, or sign a version with an audit share that is large enough."));
    }
    if (all.decisions == 0) {
        alert(Alert::Kind::Coverage, "The log has no decision of this contract. Check that the two belong together.");
    } else if (exceeds(all.held / all.decisions, terms.gates.maxHeldShare)) {
        const Reason commonest = commonestOf(all.heldBy);
        alert(Alert::Kind::Coverage,
              percent(all.held / all.decisions) + " of cases are held, most as " + kReasonNames(commonest) +
                  "; the limit is " + percent(terms.gates.maxHeldShare) +
                  (commonest == Reason::Unsupported ? ". Collect their outcomes, and sign a version that covers them."
                                                    : ". Check what the service sends, and which contract it uses."));
    }
    if (all.turnedAway > 0) {
        alert(Alert::Kind::Saturated,
              "Capacity turned away " + counted(all.turnedAway, "case") +
                  ". See what one more slot is worth, under Costs, and raise the limit if it pays.");
    }
    if (const Instant end = log.contract.expires;
        log.rejection != Reason::Revoked && at < end && end <= plusDays(at, 14)) {
        alert(Alert::Kind::Expiring, "The contract ends on " + toText(dayOf(end)) +
                                         ", and then every case is held. Sign the next version before that.");
    }
}

} // namespace

Monitoring monitor(const LiveLog& log, Instant at, Progress& progress) {
    const FairSample sample(log, at);
    Monitoring result;
    result.basis = sample.basis();
    if (sample.hasAudit()) {
        result.estimate.emplace();
    }
    Slicer slicer(log, sample, result);
    for (std::size_t i = 0; i < log.cases.size(); ++i) {
        if (i % 65'536 == 0) {
            progress.report("Counting", static_cast<double>(i) / static_cast<double>(log.cases.size()));
        }
        slicer.take(log.cases[i]);
    }
    if (const auto& capacity = log.contract.terms.capacity) {
        slicer.countSlots(*capacity);
    }
    std::ranges::sort(result.groups, {}, &LiveSlice::name);
    const LogWindows stretches(log, at);
    const Drift drift = driftOf(stretches.whole, log.contract.report);
    result.movedShare = drift.movedShare;
    result.stabilityIndex = drift.stabilityIndex;
    if (sample.basis() != Basis::None) {
        Analysis live = judge(log, sample, at, progress);
        for (const Failure& failure : live.qualification.failures) {
            // The live rows are judged with no capacity, so their regret is the policy's own only if it has none.
            if (failure.gate == Gate::Bias ||
                (failure.gate == Gate::Regret && failure.showsError() && !log.contract.terms.capacity)) {
                result.alerts.push_back(
                    {Alert::Kind::Bias,
                     failure.finding + " Start the next version from these outcomes, and recalibrate."});
            }
        }
        result.calibration = std::move(live.report);
    }
    std::ranges::copy(surveil(log, stretches), std::back_inserter(result.alerts));
    addAlerts(result, log, sample, at);
    return result;
}

} // namespace calibrant
