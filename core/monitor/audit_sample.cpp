#include "monitor/audit_sample.h"

namespace calibrant {

FairSample::FairSample(const LiveLog& log, Instant at) : log_(log), at_(at) {
    bool hasMature = false;
    bool hasUnlabelled = false;
    for (const LiveCase& one : log.cases) {
        if (!one.isHeld() && isMature(one)) {
            hasMature = true;
            hasUnlabelled = hasUnlabelled || !one.isLabelled();
            hasAudit_ = hasAudit_ || one.isAudited;
            auditedWithoutOutcome_ += one.isAudited && !one.isLabelled() ? 1 : 0;
        }
    }
    hasAudit_ = hasAudit_ && auditedWithoutOutcome_ == 0;
    basis_ = hasMature && !hasUnlabelled ? Basis::All : (hasAudit_ ? Basis::Audit : Basis::None);
    hasUnsupported_ = std::ranges::none_of(
        log.cases, [&](const LiveCase& one) { return isUnsupported(one) && isDrawn(one) && !one.isLabelled(); });
}

void CostSample::add(const Price& price, bool isEvent) {
    const double cost = isEvent ? price.ifEvent : price.ifNoEvent;
    ++rows_;
    sum_ += cost;
    squares_ += cost * cost;
    least_ = std::min({least_, price.ifEvent, price.ifNoEvent});
    most_ = std::max({most_, price.ifEvent, price.ifNoEvent});
}

Interval CostSample::interval() const {
    if (rows_ == 0) {
        return {};
    }
    const double added = kZ95 * kZ95 / 2;
    const double count = rows_ + 2 * added;
    const double centre = (sum_ + added * (least_ + most_)) / count;
    const double variance = (squares_ + added * (least_ * least_ + most_ * most_)) / count - centre * centre;
    const double half = kZ95 * std::sqrt(std::max(0.0, variance) / count);
    return {std::max(least_, std::min(mean(), centre - half)), std::min(most_, std::max(mean(), centre + half))};
}

CostSpread CostSpread::of(const Report& report, const ResolvedPolicy& policy) {
    double sum = 0;
    double squares = 0;
    for (std::size_t part = 0; part < policy.parts().size(); ++part) {
        const std::vector<Sums>& cases = report.parts()[part].actions();
        for (std::size_t i = 0; i < cases.size(); ++i) {
            const Price price = policy.parts()[part].costs.actions.at(i).price;
            sum += price.of(cases[i]);
            squares += Price{price.ifEvent * price.ifEvent, price.ifNoEvent * price.ifNoEvent}.of(cases[i]);
        }
    }
    const double weight = report.decided().weight();
    const double mean = sum / weight;
    return {mean, std::sqrt(std::max(0.0, squares / weight - mean * mean))};
}

double CostSpread::precisionFrom(double audited) const {
    return kZ95 * deviation / std::sqrt(audited) / std::abs(mean);
}

double CostSpread::auditedFor(double precision) const {
    return std::ceil(std::pow(precisionFrom(1) / precision, 2));
}

} // namespace calibrant
