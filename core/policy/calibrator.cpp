#include "policy/calibrator.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

/// A slope of 0 stays 0 at the infinite logits of 0 and 1.
double times(double slope, double value) {
    return slope == 0 ? 0 : slope * value;
}

double interpolated(const CalibratorMap& map, double score) {
    const auto above = static_cast<std::size_t>(std::ranges::upper_bound(map.scores, score) - map.scores.begin());
    if (above == 0 || above == map.scores.size()) {
        return above == 0 ? map.probabilities.front() : map.probabilities.back();
    }
    // Halved where the difference of two raw scores would overflow.
    const double scale = std::isfinite(map.scores[above] - map.scores[above - 1]) ? 1 : 0.5;
    const double share =
        (scale * score - scale * map.scores[above - 1]) / (scale * map.scores[above] - scale * map.scores[above - 1]);
    return std::lerp(map.probabilities[above - 1], map.probabilities[above], share);
}

Json mapJson(const CalibratorMap& map) {
    Json json{{"input", map.isRaw ? "raw" : "probability"}};
    if (map.bounds != Interval{0, 1}) {
        json["bounds"] = intervalJson(map.bounds);
    }
    if (map.method == Method::Isotonic) {
        json.update({{"scores", figuresJson(map.scores)}, {"probabilities", figuresJson(map.probabilities)}});
        return json;
    }
    json.update({{"slope", figureJson(map.slope)}, {"intercept", figureJson(map.intercept)}});
    if (map.method == Method::Beta) {
        json["upper_slope"] = figureJson(map.upperSlope);
    } else if (map.isRaw) {
        json.update({{"centre", figureJson(map.centre)}, {"spread", figureJson(map.spread)}});
    }
    return json;
}

CalibratorMap readMap(const JsonField& json, Method method) {
    CalibratorMap map{method, json.at("input").text() == "raw"};
    const auto number = [&](const char* key, double fallback) {
        return json.find(key) ? json.at(key).number() : fallback;
    };
    map.slope = number("slope", 0);
    map.upperSlope = number("upper_slope", 0);
    map.intercept = number("intercept", 0);
    map.centre = number("centre", 0);
    map.spread = number("spread", 1);
    bool isSound = map.slope >= 0 && map.upperSlope >= 0 && map.spread > 0 && !(map.isRaw && method == Method::Beta);
    if (method == Method::Isotonic) {
        map.scores = json.at("scores").numbers();
        map.probabilities = json.at("probabilities").numbers();
        isSound = !map.scores.empty() && map.scores.size() == map.probabilities.size() &&
                  std::ranges::adjacent_find(map.scores, std::greater_equal()) == map.scores.end() &&
                  std::ranges::is_sorted(map.probabilities) && map.probabilities.front() >= 0 &&
                  map.probabilities.back() <= 1;
    }
    map.bounds = json.find("bounds") ? json.at("bounds").interval() : map.bounds;
    if (!isSound || map.bounds.low < 0 || !within(map.bounds.high, map.bounds.low, 1) ||
        canonicalJson(mapJson(map)) != canonicalJson(json.value())) {
        throw InputError(json.path() + " is not a map of its method that rises from 0 to 1.");
    }
    return map;
}

} // namespace

double CalibratorMap::input(double score) const {
    return isRaw ? score / spread - centre / spread : logit(score);
}

double CalibratorMap::apply(double score) const {
    const auto bounded = [this](double probability) { return std::clamp(probability, bounds.low, bounds.high); };
    if (method == Method::Isotonic) {
        return bounded(interpolated(*this, score));
    }
    if (method == Method::Beta) {
        return bounded(expit(times(slope, std::log(score)) - times(upperSlope, std::log1p(-score)) + intercept));
    }
    return bounded(expit(times(slope, input(score)) + intercept));
}

std::string CalibratorMap::id() const {
    return idOfJson({{"method", kMethodNames(method)}, {"map", mapJson(*this)}});
}

Json calibratorJson(const Calibrator& calibrator) {
    return {{"method", kMethodNames(calibrator.map.method)},
            {"id", calibrator.map.id()},
            {"map", mapJson(calibrator.map)},
            {"score_range", figuresJson({calibrator.seen.low, calibrator.seen.high})},
            {"fitted_on",
             {{"share", calibrator.fitShare > 0 ? Json(calibrator.fitShare) : Json()},
              {"name", calibrator.fitName.empty() ? Json() : Json(calibrator.fitName)},
              {"evidence_id", calibrator.fitEvidenceId},
              {"rows", figureJson(calibrator.fitRows)},
              {"events", figureJson(calibrator.fitEvents)},
              {"shared_rows", figureJson(calibrator.sharedRows)}}}};
}

Calibrator readCalibrator(const JsonField& field) {
    field.allowOnly({"method", "id", "map", "score_range", "fitted_on"});
    const JsonField fit = field.at("fitted_on");
    fit.allowOnly({"share", "name", "evidence_id", "rows", "events", "shared_rows"});

    const auto count = [&](const char* key) { return static_cast<double>(fit.at(key).whole()); };
    Calibrator calibrator{readMap(field.at("map"), kMethodNames.parse(field.at("method").text(), "calibrator.method")),
                          fit.find("share") ? fit.at("share").number() : 0,
                          fit.textAt("name"),
                          fit.at("evidence_id").text(),
                          count("rows"),
                          count("events"),
                          count("shared_rows")};
    if (!within(calibrator.fitShare, 0, 1) || field.at("id").text() != calibrator.map.id()) {
        throw InputError("The calibrator's id or share does not fit its map.");
    }
    calibrator.seen = field.at("score_range").interval();
    return calibrator;
}

} // namespace calibrant
