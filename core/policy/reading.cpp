#include "policy/reading.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace calibrant {

Json cohortJson(const std::string& path, const Reading& reading) {
    Json json{{"path", path}};
    for (const ReadingField& field : kReadingFields) {
        const std::string& text = reading.*field.text;
        json[std::string(field.key)] = text.empty() ? Json() : Json(text);
    }
    json["id"] = reading.id.size() == 1 ? Json(reading.id.front()) : Json(reading.id);
    json["scale"] = kScaleNames(reading.scale);
    json["date_order"] = kDateOrderNames(reading.dateOrder);
    json["where"] = reading.where;
    json["skip_invalid"] = reading.skipInvalid;
    json["one_per_entity"] = reading.onePerEntity;
    // Keys that the first release did not know are left out while they are unset.
    if (reading.reverse) {
        json["reverse"] = true;
    }
    if (!reading.queryWhere.empty()) {
        json["query_where"] = reading.queryWhere;
    }
    if (reading.scoreDigits > 0) {
        json["score_digits"] = reading.scoreDigits;
    }
    return json;
}

Reading readReading(const JsonField& cohort) {
    std::vector<std::string_view> keys{"path",    "id",           "scale",          "date_order",
                                       "where",   "skip_invalid", "one_per_entity", "score_digits",
                                       "reverse", "query_where"};
    Reading reading;
    for (const ReadingField& field : kReadingFields) {
        keys.push_back(field.key);
        const auto value = cohort.find(field.key);
        // People write the label 1 or true without quotation marks.
        const bool isLabel = field.text == &Reading::positive || field.text == &Reading::negative;
        const bool isBare = value && isLabel && (value->value().is_number() || value->value().is_boolean());
        reading.*field.text = isBare ? value->value().dump() : cohort.textAt(field.key);
    }
    cohort.allowOnly(keys);
    if (const auto id = cohort.find("id")) {
        reading.id = id->value().is_array() ? id->texts() : std::vector{id->text()};
    }
    reading.scale = kScaleNames.parse(cohort.textAt("scale", "probability"), "cohort.scale");
    reading.dateOrder = kDateOrderNames.parse(cohort.textAt("date_order", "auto"), "cohort.date_order");
    if (const auto where = cohort.find("where")) {
        reading.where = where->texts();
    }
    const auto flag = [&](const char* key) { return cohort.find(key) && cohort.at(key).boolean(); };
    reading.skipInvalid = flag("skip_invalid");
    reading.onePerEntity = flag("one_per_entity");
    reading.reverse = flag("reverse");
    if (const auto where = cohort.find("query_where")) {
        reading.queryWhere = where->texts();
    }
    reading.scoreDigits = cohort.find("score_digits") ? cohort.at("score_digits").whole() : 0;
    return reading;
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

Reading readingOfAnotherFile(Reading reading) {
    reading.sheet = reading.by = "";
    reading.where.clear();
    reading.isNew = true;
    return reading;
}

} // namespace calibrant
