#include "policy/metrics.h"

#include "base/format.h"

namespace calibrant {

std::string describeFigure(const Metrics& metrics, const MetricField& field) {
    const Figure& figure = metrics.*field.figure;
    if (field.figure == &Metrics::rowsLeftOutOfFit) {
        return format::amount(figure.value);
    }
    if (field.figure == &Metrics::spiegelhalterP && figure.value < 1e-4) {
        return "under 0.0001";
    }
    const Interval& interval = figure.interval;
    return format::metric(figure.value) +
           (std::isnan(interval.low) ? "" : " (" + format::interval(interval, format::metric) + ")");
}

std::string explainFigure(const Metrics& metrics, const MetricField& field, bool isShownWrong) {
    const Figure& figure = metrics.*field.figure;
    if (!figure.whyUndefined.empty()) {
        return "Undefined: " + figure.whyUndefined + ".";
    }
    if (std::isinf(figure.value)) {
        return "A forecast of 0 or 1 was wrong.";
    }
    if (field.figure == &Metrics::spiegelhalterZ && std::abs(figure.value) > 2 && !isShownWrong) {
        return "Some error, but none shown over the limits.";
    }
    return std::string(field.figure == &Metrics::auc && figure.value < 0.5 ? "Below 0.5: the score may be reversed."
                                                                           : field.explanation);
}

} // namespace calibrant
