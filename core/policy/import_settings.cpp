#include "policy/import_settings.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace calibrant {

Json cohortJson(const std::string& path, const ImportSettings& settings) {
    Json json{{"path", path}};
    for (const ImportField& field : kImportFields) {
        const std::string& text = settings.*field.text;
        json[std::string(field.key)] = text.empty() ? Json() : Json(text);
    }
    json["id"] = settings.id.size() == 1 ? Json(settings.id.front()) : Json(settings.id);
    json["scale"] = kScaleNames(settings.scale);
    json["date_order"] = kDateOrderNames(settings.dateOrder);
    json["where"] = settings.where;
    json["skip_invalid"] = settings.skipInvalid;
    json["one_per_entity"] = settings.onePerEntity;
    // Keys that the first release did not know are left out while they are unset.
    if (settings.reverse) {
        json["reverse"] = true;
    }
    if (!settings.queryWhere.empty()) {
        json["query_where"] = settings.queryWhere;
    }
    if (settings.scoreDigits > 0) {
        json["score_digits"] = settings.scoreDigits;
    }
    return json;
}

ImportSettings readImportSettings(const JsonField& cohort) {
    std::vector<std::string_view> keys{"path",    "id",           "scale",          "date_order",
                                       "where",   "skip_invalid", "one_per_entity", "score_digits",
                                       "reverse", "query_where"};
    ImportSettings settings;
    for (const ImportField& field : kImportFields) {
        keys.push_back(field.key);
        const auto value = cohort.find(field.key);
        // People write the label 1 or true without quotation marks.
        const bool isLabel = field.text == &ImportSettings::positive || field.text == &ImportSettings::negative;
        const bool isBare = value && isLabel && (value->value().is_number() || value->value().is_boolean());
        settings.*field.text = isBare ? value->value().dump() : cohort.textAt(field.key);
    }
    cohort.allowOnly(keys);
    if (const auto id = cohort.find("id")) {
        settings.id = id->value().is_array() ? id->texts() : std::vector{id->text()};
    }
    settings.scale = kScaleNames.parse(cohort.textAt("scale", "probability"), "cohort.scale");
    settings.dateOrder = kDateOrderNames.parse(cohort.textAt("date_order", "auto"), "cohort.date_order");
    if (const auto where = cohort.find("where")) {
        settings.where = where->texts();
    }
    const auto flag = [&](const char* key) { return cohort.find(key) && cohort.at(key).boolean(); };
    settings.skipInvalid = flag("skip_invalid");
    settings.onePerEntity = flag("one_per_entity");
    settings.reverse = flag("reverse");
    if (const auto where = cohort.find("query_where")) {
        settings.queryWhere = where->texts();
    }
    settings.scoreDigits = cohort.find("score_digits") ? cohort.at("score_digits").whole() : 0;
    return settings;
}

double reversedScore(double score, Scale scale) {
    if (scale == Scale::Raw) {
        return 0 - score;
    }
    // In whole units of the fifteenth decimal, where the score has no more, since 1 − 0.9 is under an edge at 0.1.
    constexpr double unit = 1e15;
    const double units = std::round(score * unit);
    return units / unit == score ? (unit - units) / unit : 1 - score;
}

ImportSettings settingsForAnotherFile(ImportSettings settings) {
    settings.sheet = settings.by = "";
    settings.where.clear();
    settings.isNew = true;
    return settings;
}

} // namespace calibrant
