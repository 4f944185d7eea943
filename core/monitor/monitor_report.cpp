#include "monitor/monitor_report.h"

#include "base/format.h"
#include "base/text.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

using format::amount;
using format::counted;

Json sampleJson(const CostSample& sample) {
    return sample.rows() == 0 ? Json()
                              : Json{{"cost_per_case", figureJson(sample.mean())},
                                     {"interval", intervalJson(sample.interval())},
                                     {"rows", figureJson(sample.rows())}};
}

Json sliceJson(const LiveSlice& slice) {
    Json json;
    for (const auto& [key, figure] :
         std::initializer_list<std::pair<const char*, double>>{{"decisions", slice.decisions},
                                                               {"held", slice.held},
                                                               {"mature", slice.mature},
                                                               {"immature", slice.immature()},
                                                               {"unlabelled", slice.unlabelled},
                                                               {"overrides", slice.overrides},
                                                               {"abstentions", slice.abstentions},
                                                               {"turned_away", slice.turnedAway},
                                                               {"capacity_use", slice.capacityUse()},
                                                               {"realized_cost", slice.realizedCost()},
                                                               {"promised_cost_per_case", slice.promisedCost},
                                                               {"signed_share", slice.promisedShare},
                                                               {"count", slice.fair.rows},
                                                               {"events", slice.fair.events},
                                                               {"mean_score", slice.fair.meanScore()},
                                                               {"event_rate", slice.fair.eventRate()},
                                                               {"gap", slice.fair.gap()},
                                                               {"brier", slice.brier()}}) {
        json[key] = figureJson(figure);
    }
    json["policy_cost"] = sampleJson(slice.policyCost);
    json["held_by_reason"] = Json::object();
    for (const auto& [reason, count] : slice.heldBy) {
        json["held_by_reason"][kReasonNames(reason)] = figureJson(count);
    }
    return json;
}

Json slicesJson(const std::vector<LiveSlice>& slices) {
    Json list = Json::array();
    for (const LiveSlice& slice : slices) {
        list.emplace_back(Json{{"name", slice.name}}).update(sliceJson(slice));
    }
    return list;
}

std::string describeCost(const Monitoring& result) {
    const LiveSlice& all = result.whole;
    const std::string promise = "The signed evidence promised " + amount(all.promisedCost) + " a decided case.";
    if (result.basis == Basis::None) {
        return "Not known. " + promise;
    }
    return "The policy's actions cost " + amount(all.policyCost.mean()) +
           " a case (95%: " + format::interval(all.policyCost.interval(), amount) + "). " + promise +
           (result.basis == Basis::All
                ? " With overrides and held cases, " + amount(all.realizedCost()) + " was paid in all."
                : "");
}

std::string describe(const Shadow& shadow) {
    const CostSample& difference = shadow.difference;
    const std::string changed =
        amount(shadow.changed) + " of " + counted(shadow.replayed, "case") + " would change action" +
        (shadow.isOneBatch ? ", with the whole log taken as one batch. If it had several, that alone moves some slots. "
                           : ". ");
    if (difference.rows() == 0) {
        return changed + "What that would cost is not known, for want of mature, fairly sampled outcomes.";
    }
    const Interval range = difference.interval();
    return changed + "By the candidate's costs, a case would cost " + amount(std::abs(difference.mean())) +
           (difference.mean() < 0 ? " less" : " more") + " (95% for the change: " + format::interval(range, amount) +
           ")" + (range.low < 0 && range.high > 0 ? ", which may be chance." : ".");
}

} // namespace

Json monitorJson(const LiveLog& log, const Monitoring& result, const std::optional<Shadow>& shadow) {
    Json json{{"format", "calibrant/monitor/1"}, {"contract_id", log.contractId}, {"basis", kBasisNames(result.basis)}};
    json["contract_status"] = log.rejection ? kReasonNames(*log.rejection) : "valid";
    json.update(sliceJson(result.whole));
    json["estimate"] = result.estimate ? sampleJson(*result.estimate) : Json();
    json["ripens"] = result.outcomesDue
                         ? Json{{"from", toText(result.outcomesDue->from)}, {"to", toText(result.outcomesDue->to)}}
                         : Json();
    json["drift"] = {{"moved_share", figureJson(result.movedShare)}, {"psi", figureJson(result.stabilityIndex)}};
    json["metrics"] = nullptr;
    for (std::size_t i = 0; result.calibration && i < kMetricFields.size(); ++i) {
        json["metrics"][std::string(kMetricFields.at(i).key)] =
            figureJson((result.calibration->metrics.*kMetricFields.at(i).figure).value);
    }
    json["periods"] = slicesJson(result.periods);
    json["groups"] = slicesJson(result.groups);
    json["actions"] = slicesJson({result.actions.begin(), result.actions.end() - 1});
    json["bins"] = slicesJson(result.bins);
    for (std::size_t i = 0; i < result.bins.size(); ++i) {
        const Bin& bin = log.contract.report.bins[i];
        json["bins"][i].update(
            Json{{"lower", figureJson(bin.lower)},
                 {"upper", figureJson(bin.upper)},
                 {"interval", result.calibration ? intervalJson(result.calibration->bins[i].interval) : Json()}});
    }
    for (std::size_t i = 0; i < log.joinProblems.size(); ++i) {
        json["not_joined"][kJoinProblemNames(static_cast<JoinProblem>(i))] = {
            {"count", figureJson(log.joinProblems.at(i).count)}, {"ids", log.joinProblems.at(i).ids}};
    }
    json["unknown_labels"] = {{"count", figureJson(log.unknownLabels.count)}, {"labels", log.unknownLabels.ids}};
    json["unfinished_files"] = log.unfinished;
    json["shadow"] = shadow ? Json{{"rows", figureJson(shadow->replayed)},
                                   {"changed_rows", figureJson(shadow->changed)},
                                   {"difference", sampleJson(shadow->difference)}}
                            : Json();
    json["alerts"] = Json::array();
    for (const Alert& alert : result.alerts) {
        json["alerts"].push_back({{"kind", kAlertNames(alert.kind)}, {"message", alert.message}});
    }
    return json;
}

std::vector<SummaryLine> summarize(const LiveLog& log, const Monitoring& result, const std::optional<Shadow>& shadow) {
    const LiveSlice& all = result.whole;
    std::vector<std::string> holds;
    for (const auto& [reason, count] : all.heldBy) {
        holds.push_back(amount(count) + (reason == Reason::Unsupported ? " with no evidence for their score"
                                                                       : " as " + kReasonNames(reason)));
    }
    constexpr std::array bases{"No cases yet: none is mature, or those with an outcome may not stand for the rest.",
                               "Every mature decision.", "The audit sample alone, since other cases lack outcomes."};
    std::vector<SummaryLine> lines{
        {"Decisions", amount(all.decisions) + " under " + log.contract.terms.policyName + ", version " +
                          std::to_string(log.contract.version) + ". Held: " + (holds.empty() ? "none" : join(holds)) +
                          ". Overridden: " + amount(all.overrides) + '.'},
        {"Outcomes",
         amount(all.mature) + " are due, of which " + amount(all.unlabelled) + " have not come." +
             (result.outcomesDue ? ' ' + amount(all.immature()) + " more become final from " +
                                       toText(result.outcomesDue->from) + " to " + toText(result.outcomesDue->to) + '.'
                                 : "")},
        {"Judged on", bases.at(static_cast<std::size_t>(result.basis))},
        {"Cost", describeCost(result)}};
    if (log.rejection) {
        lines.insert(lines.begin(), {"Contract", "It is " + kReasonNames(*log.rejection) +
                                                     ", and a service that checks it now holds every case."});
    }
    if (result.scored > 0) {
        lines.push_back(
            {"Scores",
             format::percent(result.movedShare) +
                 " of cases lie in other bins than the signed evidence would put them (population stability index " +
                 format::fixed(result.stabilityIndex, 3) + ")."});
    }
    if (shadow) {
        lines.push_back({"Candidate", describe(*shadow)});
    }
    constexpr std::array joinProblems{"Records of another contract, left out: ",
                                      "Repeated decisions, counted once if they agree and otherwise left out: ",
                                      "Repeated outcomes, counted once if they agree and otherwise as unknown: ",
                                      "Outcomes with no decision, left out: "};
    for (std::size_t i = 0; i < log.joinProblems.size(); ++i) {
        if (const JoinProblemCount& found = log.joinProblems.at(i); found.count > 0) {
            lines.push_back(
                {"Not joined", joinProblems.at(i) + amount(found.count) + ", such as " + quotedList(found.ids) + '.'});
        }
    }
    if (const JoinProblemCount& unknown = log.unknownLabels; unknown.count > 0) {
        lines.push_back({"Not known", "Outcomes whose label means neither event nor no event, counted as not come: " +
                                          amount(unknown.count) + ", such as " + quotedList(unknown.ids) + '.'});
    }
    for (const std::string& file : log.unfinished) {
        lines.push_back({"Unfinished", "The last line of " + printable(file) + " is half written, and is left out."});
    }
    return lines;
}

std::vector<SliceColumn> columnsFor(const std::vector<LiveSlice>& slices) {
    std::vector<SliceColumn> columns{
        {"Cases", "Decided or held.", &LiveSlice::decisions, amount},
        {"Held", "Given no decision.", &LiveSlice::held, amount, false,
         [](const LiveSlice& slice) {
             std::vector<std::string> lines;
             for (const auto& [reason, count] : slice.heldBy) {
                 lines.push_back(amount(count) + ' ' + kReasonNames(reason));
             }
             return join(lines, "\n");
         }},
        {"Abstained", "Given the action named abstain.", &LiveSlice::abstentions, amount},
        {"Overridden", "Another action was taken than the policy's.", &LiveSlice::overrides, amount},
        {"Capacity used", "The share of the batches' slots that these cases took.", &LiveSlice::capacityUse,
         format::percent},
        {"Turned away", "Worth the limited action, but no slot was left.", &LiveSlice::turnedAway, amount},
        {"Not yet final", "Immature: the horizon has not passed.", &LiveSlice::immature, amount},
        {"No outcome", "Mature, but unlabelled.", &LiveSlice::unlabelled, amount},
        {"Judged on", "The mature, fairly sampled cases behind the figures to the right.",
         [](const LiveSlice& slice) { return slice.fair.rows; }, amount},
        {"Predicted", "The mean probability.", [](const LiveSlice& slice) { return slice.fair.meanScore(); },
         format::probability},
        {"Observed", "The event rate.", [](const LiveSlice& slice) { return slice.fair.eventRate(); },
         format::probability},
        {"Gap", "Between the two.", [](const LiveSlice& slice) { return slice.fair.gap(); },
         [](double gap) { return format::fixed(gap, 4); }, true},
        {"Brier", "The mean squared error.", &LiveSlice::brier, format::metric},
        {"Cost a case", "Of the policy's own actions.", [](const LiveSlice& slice) { return slice.policyCost.mean(); },
         amount},
        {"Promised", "The cost a case in the signed evidence.", &LiveSlice::promisedCost, amount},
        {"Paid", "Realized cost: the actions really taken, where every mature case has its outcome.",
         [](const LiveSlice& slice) { return slice.fair.rows > 0 ? slice.realizedCost() : kUndefined; }, amount}};
    std::erase_if(columns, [&](const SliceColumn& column) {
        return std::ranges::none_of(slices, [&](const LiveSlice& slice) {
            return column.showsZero ? !std::isnan(column.figure(slice)) : std::abs(column.figure(slice)) > 0;
        });
    });
    return columns;
}

} // namespace calibrant
