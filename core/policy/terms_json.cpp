#include "policy/terms_json.h"

#include <nlohmann/json.hpp>

#include <span>

namespace calibrant {
namespace {

constexpr const char* kConventions = "calibrant/metrics/1";

template <typename Fields>
std::vector<std::string_view> keysOf(const Fields& fields, std::vector<std::string_view> others = {}) {
    for (const auto& field : fields) {
        others.push_back(field.key);
    }
    return others;
}

Json textsJson(const FieldTexts& texts, std::span<const TermField> fields) {
    Json json = Json::object();
    for (const TermField& field : fields) {
        const auto found = texts.find(field.key);
        if (found != texts.end() || field.required) {
            json[std::string(field.key)] = found == texts.end() ? "" : found->second;
        }
    }
    return json;
}

FieldTexts readTexts(const JsonField& json, std::span<const TermField> fields) {
    FieldTexts texts;
    for (const TermField& field : fields) {
        if (const std::string text = json.textAt(field.key); !trimmed(text).empty()) {
            texts.emplace(field.key, text);
        }
    }
    return texts;
}

Json scopeJson(const Scope& scope) {
    Json json = textsJson(scope.names, kScopeFields);
    json["horizon_days"] = scope.horizonDays ? Json(*scope.horizonDays) : Json();
    json["window"] =
        scope.window ? Json{{"from", toText(scope.window->from)}, {"to", toText(scope.window->to)}} : Json();
    return json;
}

Scope readScope(const JsonField& json) {
    json.allowOnly(keysOf(kScopeFields, {"horizon_days", "window"}));
    Scope scope;
    scope.names = readTexts(json, kScopeFields);
    if (const auto horizon = json.find("horizon_days")) {
        scope.horizonDays = horizon->whole();
    }
    if (const auto window = json.find("window")) {
        window->allowOnly({"from", "to"});
        const auto day = [&](const char* key) { return parseDay(window->at(key).text(), window->at(key).path()); };
        scope.window = {day("from"), day("to")};
    }
    return scope;
}

Json priceJson(const Price& price, Json json = Json::object()) {
    json["if_event"] = figureJson(price.ifEvent);
    json["if_no_event"] = figureJson(price.ifNoEvent);
    return json;
}

Price readPrice(const JsonField& json) {
    return {json.at("if_event").number(), json.at("if_no_event").number()};
}

Json actionsJson(const std::vector<Action>& actions) {
    Json list = Json::array();
    for (const Action& action : actions) {
        list.push_back(priceJson(action.price, {{"name", action.name}}));
        for (const auto& [key, range] :
             {std::pair("if_event_range", action.eventRange), {"if_no_event_range", action.noEventRange}}) {
            if (range) {
                list.back()[key] = intervalJson(*range);
            }
        }
    }
    return list;
}

std::vector<Action> readActions(const JsonField& json) {
    std::vector<Action> actions;
    for (const JsonField& action : json.items()) {
        action.allowOnly({"name", "if_event", "if_no_event", "if_event_range", "if_no_event_range"});
        const auto rangeAt = [&](const char* key) {
            return action.find(key) ? std::optional(action.at(key).interval()) : std::nullopt;
        };
        actions.push_back(
            {action.at("name").text(), readPrice(action), rangeAt("if_event_range"), rangeAt("if_no_event_range")});
    }
    return actions;
}

std::set<std::size_t> readHeldBins(const JsonField& json) {
    std::set<std::size_t> held;
    for (const JsonField& index : json.items()) {
        held.insert(static_cast<std::size_t>(index.whole()));
    }
    return held;
}

Json groupsJson(const PolicyGroups& groups) {
    Json members = Json::object();
    for (const auto& [name, member] : groups.members) {
        members[name] = {{"actions", member.actions ? actionsJson(*member.actions) : Json()},
                         {"held_bins", member.heldBins ? Json(*member.heldBins) : Json()},
                         {"thresholds", member.thresholds ? figuresJson(*member.thresholds) : Json()}};
    }
    return {{"column", groups.column}, {"members", members}};
}

PolicyGroups readGroups(const JsonField& json) {
    json.allowOnly({"column", "members"});
    PolicyGroups groups{json.at("column").text(), {}};
    for (const auto& [name, field] : json.at("members").members()) {
        field.allowOnly({"actions", "held_bins", "thresholds"});
        Member& member = groups.members[name];
        if (const auto actions = field.find("actions")) {
            member.actions = readActions(*actions);
        }
        if (const auto held = field.find("held_bins")) {
            member.heldBins = readHeldBins(*held);
        }
        if (const auto thresholds = field.find("thresholds")) {
            member.thresholds = thresholds->numbers();
        }
    }
    return groups;
}

Json capacityJson(const Capacity& capacity) {
    return {{"action", capacity.action},
            {"limit", figureJson(capacity.limit)},
            {"batch_size", figureJson(capacity.batchSize)}};
}

Capacity readCapacity(const JsonField& json) {
    json.allowOnly({"action", "limit", "batch_size"});
    return {json.at("action").text(), json.at("limit").number(), json.at("batch_size").number()};
}

Json costsJson(const CostTable& costs) {
    return {{"version", costs.version},
            {"unit", costs.unit},
            {"actions", actionsJson(costs.actions)},
            {"hold", costs.hold ? priceJson(*costs.hold) : Json()}};
}

CostTable readCosts(const JsonField& json) {
    json.allowOnly({"version", "unit", "actions", "hold"});
    CostTable costs{json.textAt("version"), json.textAt("unit"), readActions(json.at("actions")), {}};
    if (const auto hold = json.find("hold")) {
        hold->allowOnly({"if_event", "if_no_event"});
        costs.hold = readPrice(*hold);
    }
    return costs;
}

Json ruleJson(const ResolvedRule& rule, bool withThresholds) {
    Json json{{"source", kSourceNames(rule.source)}, {"tie", kTieNames(rule.tie)}};
    if (withThresholds) {
        json["thresholds"] = figuresJson(rule.thresholds);
    }
    if (rule.isChosen() || !rule.reason.empty()) {
        json["reason"] = rule.reason;
    }
    return json;
}

/// The rule of these terms, as it is written.
ResolvedRule readRule(const JsonField& terms) {
    const auto json = terms.find("rule");
    if (!json) {
        return {};
    }
    json->allowOnly({"source", "tie", "thresholds", "reason"});
    ResolvedRule rule{kSourceNames.parse(json->textAt("source", "cost-model"), json->path() + ".source"),
                      kTieNames.parse(json->textAt("tie", "upper"), json->path() + ".tie"),
                      json->find("thresholds") ? json->at("thresholds").numbers() : std::vector<double>(),
                      json->textAt("reason")};
    require(rule.source != Source::Capacity || terms.find("capacity"),
            "The source capacity needs terms.capacity: an action, a limit and a batch_size.");
    return rule;
}

Gates readGates(const JsonField& json) {
    json.allowOnly(keysOf(kGateLimits));
    Gates gates;
    for (const GateLimit& limit : kGateLimits) {
        if (const auto value = json.find(limit.key)) {
            gates.*limit.value = value->number();
        } else if (limit.range == GateLimit::Range::ShareOrNone && json.value().contains(limit.key)) {
            gates.*limit.value = kInfinity;
        }
    }
    return gates;
}

Json sliceAnswersJson(const SliceAnswers& answers) {
    Json accepted = Json::array();
    for (const auto& [slice, reason] : answers.accepted) {
        accepted.push_back({{"slice", slice}, {"reason", reason}});
    }
    return {{"after_outcome", answers.afterOutcome}, {"accepted", accepted}};
}

SliceAnswers readSliceAnswers(const JsonField& json) {
    json.allowOnly({"after_outcome", "accepted"});
    SliceAnswers answers;
    if (const auto columns = json.find("after_outcome")) {
        std::ranges::copy(columns->texts(), std::inserter(answers.afterOutcome, answers.afterOutcome.end()));
    }
    for (const JsonField& entry : json.find("accepted") ? json.at("accepted").items() : std::vector<JsonField>()) {
        entry.allowOnly({"slice", "reason"});
        answers.accepted[entry.at("slice").text()] = entry.textAt("reason");
    }
    return answers;
}

Numeric readNumeric(const JsonField& json) {
    json.allowOnly({"resolution", "tie_tolerance", "below_resolution"});
    Numeric numeric;
    if (const auto resolution = json.find("resolution")) {
        numeric.resolution = resolution->number();
    }
    const auto tolerance = json.find("tie_tolerance");
    numeric.tieTolerance = tolerance ? tolerance->number() : std::min(numeric.tieTolerance, numeric.resolution);
    numeric.belowResolution =
        kBelowResolutionNames.parse(json.textAt("below_resolution", "hold"), json.path() + ".below_resolution");
    return numeric;
}

Terms readEitherForm(const JsonField& field, std::vector<std::string_view> keys) {
    keys.insert(keys.begin(), {"policy", "scope", "owners", "attest", "notes", "bins", "held_bins", "gates", "costs",
                               "rule", "capacity", "groups", "audit_share", "numeric", "slices"});
    field.allowOnly(keys);
    Terms terms;
    terms.policyName = field.textAt("policy");
    terms.notes = field.textAt("notes");
    if (const auto scope = field.find("scope")) {
        terms.scope = readScope(*scope);
    }
    if (const auto owners = field.find("owners")) {
        owners->allowOnly(keysOf(kOwnerFields));
        terms.owners = readTexts(*owners, kOwnerFields);
    }
    if (const auto attest = field.find("attest")) {
        const std::vector<std::string> names = attest->texts();
        terms.attest = {names.begin(), names.end()};
    }
    if (const auto bins = field.find("bins")) {
        terms.bins = bins->value().is_array() ? BinScheme::ofEdges(bins->numbers()) : BinScheme::parse(bins->text());
    }
    if (const auto held = field.find("held_bins")) {
        terms.heldBins = readHeldBins(*held);
    }
    if (const auto gates = field.find("gates")) {
        terms.gates = readGates(*gates);
    }
    if (const auto answers = field.find("slices")) {
        terms.slices = readSliceAnswers(*answers);
    }
    if (const auto costs = field.find("costs")) {
        terms.costs = readCosts(*costs);
    }
    const ResolvedRule rule = readRule(field);
    terms.rule = {ruleSourceOf(rule.source, rule.thresholds), rule.tie, rule.reason};
    if (const auto capacity = field.find("capacity")) {
        terms.capacity = readCapacity(*capacity);
    }
    if (const auto groups = field.find("groups")) {
        terms.groups = readGroups(*groups);
    }
    terms.auditShare = field.find("audit_share") ? field.at("audit_share").number() : 0;
    if (const auto numeric = field.find("numeric")) {
        terms.numeric = readNumeric(*numeric);
    }
    return terms;
}

/// A contract is served by the very thresholds that were signed, not by ones that are worked out again.
void takeThresholds(ResolvedPolicy& policy, const std::vector<double>& written) {
    require(!policy.rule.followsCosts() || std::ranges::equal(written, policy.costs.thresholds(), nearlyEqual),
            "The thresholds are not those of the cost table.");
    require(written.size() + 1 == policy.costs.actions.size(), "The thresholds do not fit the actions.");
    policy.rule.thresholds = written;
}

} // namespace

Json termsJson(const Terms& terms) {
    Json gates;
    for (const GateLimit& limit : kGateLimits) {
        const double value = terms.gates.*limit.value;
        gates[std::string(limit.key)] = std::isinf(value) ? Json() : figureJson(value);
    }
    if (terms.gates.version == 1) {
        gates.erase("max_regret");
    }
    const ChosenRule* chosen = terms.rule.chosen();
    const ResolvedRule rule{sourceNameOf(terms.rule.source, terms.capacity.has_value()), terms.rule.tie,
                            chosen != nullptr ? chosen->thresholds : std::vector<double>(), terms.rule.reason};
    Json json{{"policy", terms.policyName},
              {"scope", scopeJson(terms.scope)},
              {"owners", textsJson(terms.owners, kOwnerFields)},
              {"attest", terms.attest},
              {"notes", terms.notes},
              {"bins", terms.bins.edges.empty() ? Json(terms.bins.text()) : figuresJson(terms.bins.edges)},
              {"held_bins", terms.heldBins},
              {"gates", gates},
              {"costs", terms.costs ? costsJson(*terms.costs) : Json()},
              {"rule", ruleJson(rule, rule.isChosen())},
              {"capacity", terms.capacity ? capacityJson(*terms.capacity) : Json()},
              {"groups", terms.groups ? groupsJson(*terms.groups) : Json()},
              {"audit_share", figureJson(terms.auditShare)},
              {"numeric",
               {{"resolution", terms.numeric.resolution},
                {"tie_tolerance", figureJson(terms.numeric.tieTolerance)},
                {"below_resolution", kBelowResolutionNames(terms.numeric.belowResolution)}}}};
    if (terms.slices != SliceAnswers{}) {
        json["slices"] = sliceAnswersJson(terms.slices);
    }
    return json;
}

Json termsJson(const ResolvedTerms& resolved) {
    Json json = termsJson(editable(resolved));
    json["rule"] = ruleJson(resolved->rule, true);
    json["conventions"] = kConventions;
    return json;
}

Terms readTerms(const JsonField& field) {
    const Terms terms = readEitherForm(field, {});
    if (const ResolvedRule rule = readRule(field); !rule.isChosen() && !rule.thresholds.empty()) {
        throw InputError("The source " + kSourceNames(rule.source) + " derives its thresholds. Remove " +
                         field.at("rule").path() +
                         ".thresholds, or set the source to regulatory, experiment or override.");
    }
    terms.check();
    return terms;
}

ResolvedPolicy readResolvedPolicy(const JsonField& field, std::int64_t contractVersion) {
    if (field.at("conventions").text() != kConventions) {
        field.at("conventions").mustBe(kConventions);
    }
    Terms terms = readEitherForm(field, {"conventions"});
    terms.gates.version = contractVersion;
    require(contractVersion > 1 || (!field.find("slices") && !field.at("gates").value().contains("max_regret")),
            "A contract of version 1 has no terms on regret or slices.");
    terms.check();
    const ResolvedTerms resolved = resolve(terms);
    if (resolved.policy() == nullptr) {
        throw InputError("The terms could not have been signed. No costs are declared.");
    }
    ResolvedPolicy policy = *resolved.policy();
    const ResolvedRule written = readRule(field);
    require(written.source == policy.rule.source, "With a capacity, the cost model's source is called capacity.");
    takeThresholds(policy, written.thresholds);
    auto own = policy.members.begin();
    for (const auto& [name, member] : terms.groups.value_or(PolicyGroups{}).members) {
        if (!member.actions || !member.heldBins || !member.thresholds) {
            throw InputError("A group's terms are not written out.");
        }
        takeThresholds(*own++, *member.thresholds);
    }
    return policy;
}

} // namespace calibrant
