#include "signing/diff.h"

#include "base/format.h"
#include "policy/private_filters.h"
#include "policy/terms_json.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

struct Answerable {
    std::string_view prefix;
    Change::Kind kind;
    const char* owner;
};

/// The first that fits.
constexpr std::array<Answerable, 24> kAnswerable{{
    {"cutoffs", Change::Kind::Threshold, "threshold"},
    {"cohort.reverse", Change::Kind::Model, "model"},
    {"terms.scope.model", Change::Kind::Model, "model"},
    {"terms.scope.data", Change::Kind::Model, "model"},
    {"cohort.score", Change::Kind::Model, "model"},
    {"cohort.scale", Change::Kind::Model, "model"},
    {"terms.scope.calibrator", Change::Kind::Calibrator, "calibration"},
    {"calibrator", Change::Kind::Calibrator, "calibration"},
    {"terms.costs", Change::Kind::Costs, "costs"},
    {"terms.groups", Change::Kind::Costs, "costs"},
    {"terms.capacity", Change::Kind::Threshold, "capacity"},
    {"terms.rule", Change::Kind::Threshold, "threshold"},
    {"terms.numeric", Change::Kind::Threshold, "threshold"},
    {"terms.scope.event", Change::Kind::Labels, "event"},
    {"terms.scope.horizon_days", Change::Kind::Labels, "event"},
    {"terms.scope.labels", Change::Kind::Labels, "labels"},
    {"cohort.label", Change::Kind::Labels, "labels"},
    {"cohort.positive", Change::Kind::Labels, "labels"},
    {"cohort.negative", Change::Kind::Labels, "labels"},
    {"terms.audit_share", Change::Kind::Labels, "labels"},
    {"terms.owners", Change::Kind::Other, ""},
    {"terms.notes", Change::Kind::Other, ""},
    {"terms.policy", Change::Kind::Other, ""},
    {"", Change::Kind::Evidence, "calibration"},
}};

Change changeAt(const std::string& path, const Json& before, const Json& after, const FieldTexts& owners) {
    const bool isGroupThreshold = path.starts_with("terms.groups.members.") && path.ends_with(".thresholds");
    const std::string_view subject = isGroupThreshold ? std::string_view("terms.rule") : path;
    const Answerable& answerable =
        *std::ranges::find_if(kAnswerable, [&](const Answerable& each) { return subject.starts_with(each.prefix); });
    std::string role = answerable.owner;
    // The two optional owners have a required one behind them.
    if (!owners.contains(role) && (role == "capacity" || role == "event")) {
        role = role == "capacity" ? "threshold" : "labels";
    }
    return {answerable.kind, path, before.dump(), after.dump(), owners.contains(role) ? owners.at(role) : ""};
}

void walk(const Json& before, const Json& after, const std::string& path,
          const std::function<void(const std::string&, const Json&, const Json&)>& differ) {
    if (before.is_object() && after.is_object()) {
        Json both = after;
        both.update(before);
        for (const auto& member : both.items()) {
            walk(before.value(member.key(), Json()), after.value(member.key(), Json()),
                 (path.empty() ? "" : path + '.') + member.key(), differ);
        }
    } else if (before.is_array() && after.is_array() && before.size() == after.size() && !before.empty() &&
               before[0].is_object()) {
        for (std::size_t i = 0; i < before.size(); ++i) {
            walk(before[i], after[i], path + '[' + std::to_string(i) + ']', differ);
        }
    } else if (before != after) {
        differ(path, before, after);
    }
}

Json cutoffsJson(const Contract& contract) {
    if (!contract.terms.hasGroups()) {
        return figuresJson(contract.report.cutoffs);
    }
    Json json;
    auto report = contract.report.members.begin();
    for (const ResolvedPolicy& member : contract.terms.members) {
        json[member.group] = figuresJson((report++)->cutoffs);
    }
    return json;
}

Json comparedPartOf(const Contract& contract) {
    Json calibrator{{"method", nullptr}, {"id", nullptr}};
    if (contract.calibrator) {
        calibrator = {{"method", kMethodNames(contract.calibrator->map.method)}, {"id", contract.calibrator->map.id()}};
    }
    return {{"terms", termsJson(contract.terms)},
            {"calibrator", calibrator},
            {"cohort", cohortJson(contract.cohortName, withoutPrivateValues(contract.settings))},
            {"cutoffs", contract.terms.capacity ? cutoffsJson(contract) : Json()},
            {"evidence_id", contract.evidenceId}};
}

} // namespace

std::vector<Change> changesBetween(const Contract& before, const Contract& after) {
    std::vector<Change> changes;
    walk(comparedPartOf(before), comparedPartOf(after), "",
         [&](const std::string& path, const Json& old, const Json& current) {
             changes.push_back(changeAt(path, old, current, after.terms.owners));
         });
    std::ranges::sort(changes, {}, [](const Change& change) { return std::tie(change.kind, change.path); });
    return changes;
}

std::string describePath(const std::string& path, const ResolvedPolicy& terms) {
    static const std::map<std::string, std::string> names{{"terms.rule.thresholds", "Threshold"},
                                                          {"terms.rule.source", "Where the threshold comes from"},
                                                          {"terms.rule.reason", "Reason for the threshold"},
                                                          {"terms.costs.version", "Cost table version"},
                                                          {"evidence_id", "The cohort's rows"}};
    if (terms.capacity && (path == "cutoffs" || path == "terms.rule.thresholds")) {
        return path == "cutoffs" ? "Cut-offs under the limit" : "Thresholds with room for all";
    }
    if (names.contains(path)) {
        return names.at(path);
    }
    for (std::size_t i = 0; i < terms.costs.actions.size(); ++i) {
        if (const std::string action = "terms.costs.actions[" + std::to_string(i) + "].if_";
            path == action + "event" || path == action + "no_event") {
            return "Cost of " + terms.costs.actions[i].name +
                   (path == action + "event" ? " if the event happens" : " if there is no event");
        }
    }
    std::string text = path.substr(path.starts_with("terms.") ? 6 : 0);
    for (std::size_t i = 0; i < terms.costs.actions.size(); ++i) {
        const std::string index = "actions[" + std::to_string(i) + "]";
        if (const std::size_t at = text.find(index); at != std::string::npos) {
            text.replace(at, index.size(), terms.costs.actions[i].name);
        }
    }
    std::ranges::replace(text, '_', ' ');
    const std::vector<std::string_view> parts = split(text, '.');
    return join({parts.begin(), parts.end()}, " › ");
}

std::string describeValue(const std::string& json) {
    const Json value = parseJson(json);
    if (value.is_array()) {
        std::vector<std::string> items;
        std::ranges::transform(value, std::back_inserter(items),
                               [](const Json& item) { return describeValue(item.dump()); });
        return items.empty() ? "none" : join(items);
    }
    if (value.is_object()) {
        std::vector<std::string> items;
        for (const auto& item : value.items()) {
            std::string key = item.key();
            std::ranges::replace(key, '_', ' ');
            items.push_back((key == "name" ? "" : key + ' ') + describeValue(item.value().dump()));
        }
        return '(' + join(items) + ')';
    }
    if (value.is_number_float()) {
        return format::exact(format::significant(value.get<double>(), 6));
    }
    return value.is_string() ? value.get<std::string>() : (value.is_null() ? "none" : json);
}

std::string describeChanges(const Contract& before, const Contract& after) {
    std::vector<std::string> parts;
    for (const Change& change : changesBetween(before, after)) {
        // An id or a list of edges says nothing to a reader, but no cost may pass unseen.
        const bool isWorthSpelling =
            change.kind == Change::Kind::Costs || change.before.size() + change.after.size() < 80;
        parts.push_back(describePath(change.path, after.terms) +
                        (isWorthSpelling ? ": " + describeValue(change.before) + " → " + describeValue(change.after)
                                         : ": changed"));
    }
    return parts.empty() ? "Only its dates." : join(parts, " · ");
}

} // namespace calibrant
