#include "policy/report_json.h"

#include "policy/bin_status.h"
#include "policy/cutoffs.h"
#include "policy/terms_json.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

/// The squares are left out where there are no weights, which keeps the ids of such reports as they always were.
Json sumsJson(const Sums& sums, const Report& of) {
    Json json{{"rows", figureJson(sums.rows)},
              {"events", figureJson(sums.events)},
              {"event_weight", figureJson(sums.eventWeight)},
              {"non_event_weight", figureJson(sums.nonEventWeight)},
              {"score_sum", figureJson(sums.scoreSum)}};
    if (!of.weighting.outcomeRatios.empty()) {
        json["squared_weights"] = figuresJson({sums.eventSquares, sums.nonEventSquares});
    }
    return json;
}

Sums readSums(const JsonField& json) {
    Sums sums{json.at("rows").number(), json.at("events").number(), json.at("event_weight").number(),
              json.at("non_event_weight").number(), json.at("score_sum").number()};
    const std::vector<double> squares = json.find("squared_weights")
                                            ? json.at("squared_weights").numbers()
                                            : std::vector{sums.eventWeight, sums.nonEventWeight};
    if (squares.size() != 2) {
        json.at("squared_weights").mustBe("two numbers");
    }
    sums.eventSquares = squares[0];
    sums.nonEventSquares = squares[1];
    const auto fits = [](double count, double weight) {
        return count > 1e-6 ? weight > 0 : count >= -1e-6 && weight >= 0;
    };
    if (!fits(sums.events, sums.eventWeight) || !fits(sums.nonEvents(), sums.nonEventWeight) ||
        !fits(sums.events, sums.eventSquares) || !fits(sums.nonEvents(), sums.nonEventSquares) || sums.scoreSum < 0) {
        throw InputError(json.path() + " holds sums that no rows could have.");
    }
    return sums;
}

template <typename List>
Json sumsListJson(const List& list, const Report& of) {
    Json json = Json::array();
    for (const Sums& sums : list) {
        json.push_back(sumsJson(sums, of));
    }
    return json;
}

std::vector<Sums> readSumsList(const JsonField& json, std::size_t size) {
    std::vector<Sums> list;
    std::ranges::transform(json.items(), std::back_inserter(list), readSums);
    if (list.size() != size) {
        json.mustBe("a list of " + std::to_string(size));
    }
    return list;
}

/// Each as its weights of events and of non-events and, in a weighted cohort, their sums of squares.
Json weightsJson(const std::vector<Sums>& list, bool withSquares) {
    Json json = Json::array();
    for (const Sums& sums : list) {
        json.push_back(
            withSquares ? figuresJson({sums.eventWeight, sums.nonEventWeight, sums.eventSquares, sums.nonEventSquares})
                        : figuresJson({sums.eventWeight, sums.nonEventWeight}));
    }
    return json;
}

std::vector<Sums> readWeights(const JsonField& json) {
    // More cells than any cohort has. Under a capacity the work grows with their square.
    constexpr std::size_t most = 4'000;
    if (json.value().size() > most) {
        json.mustBe("a list of at most " + std::to_string(most));
    }
    std::vector<Sums> list;
    for (const JsonField& item : json.items()) {
        const std::vector<double> numbers = item.numbers();
        if (numbers.size() != 2 && numbers.size() != 4) {
            item.mustBe("two or four numbers");
        }
        list.push_back({0, 0, numbers[0], numbers[1], 0, numbers[numbers.size() - 2], numbers.back()});
    }
    return list;
}

SliceFindings readSlices(const JsonField& json, const ResolvedPolicy& policy) {
    SliceFindings found{static_cast<double>(json.at("columns_searched").whole()), {}};
    for (const JsonField& item : json.at("found").items()) {
        Slice& slice = found.slices.emplace_back(
            Slice{item.at("columns").texts(), item.at("description").text(), readSums(item.at("sums"))});
        std::ranges::transform(item.at("misplaced").items(), std::back_inserter(slice.misplaced), readWeights);
        require(slice.misplaced.size() == policy.parts().size() &&
                    std::ranges::all_of(slice.misplaced,
                                        [&](const auto& part) { return part.size() == policy.costs.actions.size(); }),
                "A slice does not fit the terms.");
    }
    return found;
}

Json slicesJson(const SliceFindings& found, const Report& report, const ResolvedTerms& resolved) {
    Json list = Json::array();
    for (const Slice& slice : found.slices) {
        list.push_back({{"columns", slice.columns},
                        {"description", slice.description},
                        {"rows", figureJson(slice.sums.rows)},
                        {"events", figureJson(slice.sums.events)},
                        {"mean_score", figureJson(slice.sums.meanScore())},
                        {"event_rate", figureJson(slice.sums.eventRate())},
                        {"odds_ratio", figureJson(slice.oddsRatio())},
                        {"cost", figureJson(resolved.policy() != nullptr ? costOf(slice, report, *resolved.policy())
                                                                         : kUndefined)},
                        {"accepted", resolved->slices.accepted.contains(slice.description)}});
    }
    return list;
}

Json regretJson(const Regret& regret, const Gates& gates) {
    return {{"estimate", figureJson(regret.shareOf(regret.estimate))},
            {"lower", figureJson(regret.shareOf(regret.lower))},
            {"upper", figureJson(regret.upperShare())},
            {"more_events", figureJson(regret.moreEvents(gates.maxRegret))}};
}

std::vector<Sums> sumsOf(const std::vector<Bin>& bins) {
    std::vector<Sums> sums;
    std::ranges::transform(bins, std::back_inserter(sums), &Bin::sums);
    return sums;
}

const char* bandsKeyOf(const Gates& gates) {
    return gates.version == 1 ? "tenths" : "bands";
}

RowChecks readChecks(const JsonField& inputs) {
    RowChecks checks;
    if (const auto ids = inputs.find("repeated_ids")) {
        checks.repeatedIds = ids->whole();
    }
    if (const auto entities = inputs.find("repeated_entities")) {
        checks.repeatedEntities = entities->whole();
    }
    checks.calibratorId = inputs.textAt("calibrator_id");
    if (const auto shared = inputs.find("shared_with_fit")) {
        checks.sharedWithFit = shared->whole();
    }
    if (inputs.find("first_date")) {
        checks.dates = {parseDay(inputs.at("first_date").text(), "first_date"),
                        parseDay(inputs.at("last_date").text(), "last_date")};
    }
    checks.belowResolution = static_cast<double>(inputs.at("below_resolution").whole());
    checks.outsideWindow = static_cast<double>(inputs.at("outside_window").whole());
    return checks;
}

Json binJson(const Bin& bin) {
    return {{"lower", figureJson(bin.lower)},
            {"upper", figureJson(bin.upper)},
            {"count", figureJson(bin.sums.rows)},
            {"events", figureJson(bin.sums.events)},
            {"mean_score", figureJson(bin.sums.meanScore())},
            {"event_rate", figureJson(bin.sums.eventRate())},
            {"gap", figureJson(bin.sums.gap())},
            {"interval", intervalJson(bin.interval)},
            {"status", kBinStatusNames(bin.status)}};
}

Json allocationJson(const Allocation& allocation, const Report& of) {
    return {{"cutoff", figureJson(allocation.cutoff)},
            {"turned_away", figureJson(allocation.turnedAway)},
            {"slot_value", figureJson(allocation.slotValue)},
            {"marginal_share", figureJson(allocation.marginalShare)},
            {"ranges", sumsListJson(allocation.actions, of)}};
}

Allocation readAllocation(const JsonField& json, std::size_t actions) {
    return {readSumsList(json.at("ranges"), actions), json.at("slot_value").number(),
            json.at("marginal_share").number(), json.at("cutoff").figure(), json.at("turned_away").number()};
}

Json capacityFiguresJson(const Report& report, const ResolvedRule& rule, const Bill& bill) {
    Json json = allocationJson(report.allocation.value(), report);
    json["limit_cost"] = figureJson(bill.limitCost());
    json["cost_model_cost"] = figureJson(bill.costModelTotal);
    if (!rule.followsCosts() && report.costModelAllocation) {
        json["cost_model"] = allocationJson(*report.costModelAllocation, report);
    }
    return json;
}

Json worstCaseJson(const WorstCase& worst) {
    Json prices = Json::array();
    for (const Price& price : worst.prices) {
        prices.push_back({{"if_event", figureJson(price.ifEvent)}, {"if_no_event", figureJson(price.ifNoEvent)}});
    }
    return {{"avoidable_cost", figureJson(worst.avoidableCost)},
            {"total_cost", figureJson(worst.totalCost)},
            {"costs", prices}};
}

Json policyJson(const Report& report, const ResolvedPolicy& policy) {
    const ResolvedRule& rule = policy.rule;
    const CostTable& costs = policy.costs;
    const Bill bill = report.bill(policy);
    const std::vector<Sums>& taken = report.actions();
    Json actions = Json::array();
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        actions.push_back({{"name", costs.actions[i].name},
                           {"count", figureJson(taken[i].rows)},
                           {"events", figureJson(taken[i].events)},
                           {"cost", figureJson(bill.actions[i].ifEvent + bill.actions[i].ifNoEvent)}});
    }
    const auto orNull = [](double threshold) { return std::isinf(threshold) ? kUndefined : threshold; };
    std::vector<double> minimumThresholds;
    std::ranges::transform(report.minimum.thresholds, std::back_inserter(minimumThresholds), orNull);
    Json json{
        {"source", kSourceNames(rule.source)},           {"thresholds", figuresJson(rule.thresholds)},
        {"cutoffs", figuresJson(report.cutoffs)},        {"cost_model_thresholds", figuresJson(costs.thresholds())},
        {"never_cheapest", costs.neverCheapest()},       {"actions", actions},
        {"held", figureJson(report.held.rows)},          {"held_cost", figureJson(bill.held)},
        {"total_cost", figureJson(bill.total())},        {"cost_model_cost", figureJson(bill.unlimitedCostModelTotal)},
        {"min_cost", figureJson(bill.minimumTotal)},     {"min_thresholds", figuresJson(minimumThresholds)},
        {"avoidable_cost", figureJson(bill.avoidable())}};
    if (costs.actions.size() == 2) {
        json["tp"] = figureJson(taken[1].events);
        json["fp"] = figureJson(taken[1].nonEvents());
        json["fn"] = figureJson(taken[0].events);
        json["tn"] = figureJson(taken[0].nonEvents());
        json["min_threshold"] = figureJson(minimumThresholds[0]);
    }
    const std::optional<Regret> regret = regretOf(report, policy);
    json["regret"] = regret ? regretJson(*regret, policy.gates) : Json();
    json["capacity"] = report.allocation ? capacityFiguresJson(report, rule, bill) : Json();
    json["worst_case"] = report.worstCase ? worstCaseJson(*report.worstCase) : Json();
    json["cost_model_ranges"] = sumsListJson(report.costModelRanges, report);
    json["min_ranges"] = sumsListJson(report.minimum.actions, report);
    return json;
}

void readPolicy(const JsonField& json, const CostTable& costs, Report& report) {
    report.costModelRanges = readSumsList(json.at("cost_model_ranges"), costs.actions.size());
    report.minimum.actions = readSumsList(json.at("min_ranges"), costs.actions.size());
    for (const JsonField& threshold : json.at("min_thresholds").items()) {
        report.minimum.thresholds.push_back(threshold.value().is_null() ? kInfinity : threshold.number());
    }
    if (const auto capacity = json.find("capacity")) {
        report.allocation = readAllocation(*capacity, costs.actions.size());
        report.costModelAllocation =
            readAllocation(capacity->find("cost_model").value_or(*capacity), costs.actions.size());
    }
    if (const auto worst = json.find("worst_case")) {
        report.worstCase = {{}, worst->at("avoidable_cost").number(), worst->at("total_cost").number()};
        for (const JsonField& price : worst->at("costs").items()) {
            report.worstCase->prices.push_back({price.at("if_event").number(), price.at("if_no_event").number()});
        }
    }
    if (report.minimum.thresholds.size() + 1 != costs.actions.size() || report.ranges.size() != costs.actions.size()) {
        throw InputError("The thresholds do not fit the actions.");
    }
}

Json qualificationJson(const Qualification& qualification) {
    Json failures = Json::array();
    for (const Failure& failure : qualification.failures) {
        failures.push_back({{"gate", kGateNames(failure.gate)}, {"message", failure.message()}});
    }
    std::vector<std::string> unchecked;
    std::ranges::transform(qualification.unchecked, std::back_inserter(unchecked), kGateNames);
    return {{"verdict", kVerdictNames(qualification.verdict())},
            {"qualified", qualification.qualified()},
            {"failures", failures},
            {"unchecked", unchecked}};
}

} // namespace

// Changing this changes every report id, and so fails every contract already signed.
Json gateInputsJson(const Report& report, const Gates& gates) {
    Json members = Json::array();
    for (const Report& member : report.members) {
        members.push_back(gateInputsJson(member, gates));
    }
    const RowChecks& checks = report.checks;
    Json json{{"all", sumsJson(report.all, report)},
              {"held", sumsJson(report.held, report)},
              {"bins", sumsListJson(sumsOf(report.bins), report)},
              {bandsKeyOf(gates), sumsListJson(sumsOf(report.bands), report)},
              {"ranges", sumsListJson(report.ranges, report)},
              {"weight_spread", figuresJson({report.weighting.pooled.events, report.weighting.pooled.nonEvents})},
              {"brier", figureJson(report.metrics.brier.value)},
              {"repeated_ids", figureJson(checks.repeatedIds.value_or(kUndefined))},
              {"repeated_entities", figureJson(checks.repeatedEntities.value_or(kUndefined))},
              {"below_resolution", figureJson(checks.belowResolution)},
              {"first_date", checks.dates ? Json(toText(checks.dates->from)) : Json()},
              {"last_date", checks.dates ? Json(toText(checks.dates->to)) : Json()},
              {"outside_window", figureJson(checks.outsideWindow)},
              {"members", members},
              {"other_groups", sumsJson(report.otherGroups, report)},
              {"calibrator_id", checks.calibratorId.empty() ? Json() : Json(checks.calibratorId)},
              {"shared_with_fit", figureJson(checks.sharedWithFit.value_or(kUndefined))}};
    for (const OutcomeRatio& step : report.weighting.outcomeRatios) {
        json["outcome_weight_ratios"].push_back(figuresJson({step.from, step.ratio}));
    }
    if (gates.version > 1) {
        json["cells"] = weightsJson(report.cells, !report.weighting.outcomeRatios.empty());
    }
    return json;
}

Json sliceInputsJson(const Report& report) {
    if (!report.slices) {
        return {};
    }
    Json slices = Json::array();
    for (const Slice& slice : report.slices->slices) {
        Json misplaced = Json::array();
        for (const std::vector<Sums>& part : slice.misplaced) {
            misplaced.push_back(weightsJson(part, false));
        }
        slices.push_back({{"columns", slice.columns},
                          {"description", slice.description},
                          {"sums", sumsJson(slice.sums, report)},
                          {"misplaced", misplaced}});
    }
    return {{"columns_searched", figureJson(report.slices->columnsSearched)}, {"found", slices}};
}

Json reportJson(const Report& report, const ResolvedTerms& resolved, const Qualification& qualification) {
    Json metrics;
    Json reasons = Json::object();
    Json intervals = Json::object();
    for (const MetricField& field : kMetricFields) {
        const Figure& figure = report.metrics.*field.figure;
        metrics[std::string(field.key)] = figureJson(figure.value);
        if (std::isnan(figure.value)) {
            reasons[std::string(field.key)] = figure.whyUndefined;
        } else if (!std::isnan(figure.interval.low)) {
            intervals[std::string(field.key)] = intervalJson(figure.interval);
        }
    }
    Json bins = Json::array();
    std::ranges::transform(report.bins, std::back_inserter(bins), binJson);
    Json json{{"rows", figureJson(report.all.rows)},
              {"events", figureJson(report.all.events)},
              {"metrics", metrics},
              {"intervals", intervals},
              {"undefined_metrics", reasons},
              {"bins", bins},
              {"policy", resolved.policy() != nullptr ? policyJson(report, *resolved.policy()) : Json()},
              {"qualification", qualificationJson(qualification)}};
    if (report.slices) {
        json["slices"] = slicesJson(*report.slices, report, resolved);
    }
    return json;
}

namespace {

Report readPart(const JsonField& field, const JsonField& inputs, const ResolvedPolicy& policy, double peers) {
    Report report;
    report.peers = peers;
    for (const MetricField& metric : kMetricFields) {
        Figure& figure = report.metrics.*metric.figure;
        figure.value = field.at("metrics").figureAt(metric.key);
        figure.whyUndefined = field.at("undefined_metrics").textAt(metric.key);
        if (const auto interval = field.at("intervals").find(metric.key); interval) {
            figure.interval = interval->interval();
        }
    }
    report.metrics.brier.value = inputs.figureAt("brier");
    report.all = readSums(inputs.at("all"));
    report.held = readSums(inputs.at("held"));

    report.ranges = readSumsList(inputs.at("ranges"), policy.rule.thresholds.size() + 1);
    const std::vector<double> spread = inputs.at("weight_spread").numbers();
    if (spread.size() != 2 || std::ranges::min(spread) <= 0) {
        inputs.at("weight_spread").mustBe("two positive numbers");
    }
    report.weighting.pooled = {spread[0], spread[1]};
    if (const auto steps = inputs.find("outcome_weight_ratios")) {
        for (const JsonField& step : steps->items()) {
            const std::vector<double> pair = step.numbers();
            if (pair.size() != 2 || pair[1] <= 0) {
                step.mustBe("a score and a positive ratio");
            }
            report.weighting.outcomeRatios.push_back({pair[0], pair[1]});
        }
    }
    report.checks = readChecks(inputs);
    report.setBins(readSumsList(inputs.at("bins"), policy.binCount()), policy);
    report.setBands(readSumsList(inputs.at(bandsKeyOf(policy.gates)), bandEdgesOf(policy.gates).size() - 1),
                    policy.gates);
    if (policy.gates.version > 1) {
        report.cells = readWeights(inputs.at("cells"));
        report.slices =
            field.find("slice_inputs") ? std::optional(readSlices(field.at("slice_inputs"), policy)) : std::nullopt;
    }
    readPolicy(field.at("policy"), policy.costs, report);
    require(report.allocation.has_value() == policy.capacity.has_value(), "The report does not fit the terms.");
    if (!policy.hasGroups()) {
        report.cutoffs = cutoffsOf(policy, report.allocation);
    } else {
        const std::vector<JsonField> stored = field.at("groups").items();
        const std::vector<JsonField> storedInputs = inputs.at("members").items();
        std::vector<Report> members;
        for (const ResolvedPolicy& member : policy.members) {
            if (members.size() == std::min(stored.size(), storedInputs.size()) ||
                stored[members.size()].at("name").text() != member.group) {
                throw InputError("The report's groups are not those of the terms.");
            }
            members.push_back(readPart(stored[members.size()], storedInputs[members.size()], member,
                                       static_cast<double>(policy.members.size())));
        }
        report.pool(std::move(members), readSums(inputs.at("other_groups")), policy);
    }
    return report;
}

} // namespace

Report readReport(const JsonField& field, const ResolvedPolicy& policy) {
    return readPart(field, field.at("gate_inputs"), policy, 1);
}

std::string reportId(const std::string& evidenceId, const ResolvedTerms& resolved, const Report& report) {
    return idOfJson({{"evidence_id", evidenceId},
                     {"terms", termsJson(resolved)},
                     {"gate_inputs", gateInputsJson(report, resolved->gates)}});
}

} // namespace calibrant
