#pragma once

#include "monitor/live_log.h"

namespace calibrant {

/// Which mature cases can stand for all of them, given that a policy often decides whose outcome is seen.
enum class Basis : std::uint8_t { None, All, Audit };
inline constexpr Names<Basis, 3> kBasisNames{{"none", "all", "audit"}};

class FairSample {
public:
    /// Judged by the decided cases. `log` must outlive it.
    FairSample(const LiveLog& log, Instant at);

    [[nodiscard]] Basis basis() const { return basis_; }
    /// Whether there are mature audited decisions, and each has its outcome.
    [[nodiscard]] bool hasAudit() const { return hasAudit_; }
    [[nodiscard]] double auditedWithoutOutcome() const { return auditedWithoutOutcome_; }
    [[nodiscard]] bool isMature(const LiveCase& one) const { return log_.outcomeDueAt(one) <= at_; }

    /// Cases that were held for want of evidence are in it too, if none of those that should be lacks its outcome.
    [[nodiscard]] bool contains(const LiveCase& one) const {
        return isDrawn(one) && (!one.isHeld() || (hasUnsupported_ && isUnsupported(one)));
    }

private:
    static bool isUnsupported(const LiveCase& one) {
        return one.reason == Reason::Unsupported && !std::isnan(one.probability);
    }
    [[nodiscard]] bool isDrawn(const LiveCase& one) const {
        return (basis_ == Basis::All || (basis_ == Basis::Audit && one.isAudited)) && isMature(one);
    }

    const LiveLog& log_;
    Instant at_;
    Basis basis_ = Basis::None;
    bool hasAudit_ = false;
    bool hasUnsupported_ = false;
    double auditedWithoutOutcome_ = 0;
};

/// The mean of a cost over a random sample of cases.
class CostSample {
public:
    void add(const Price& price, bool isEvent);

    [[nodiscard]] double rows() const { return rows_; }
    [[nodiscard]] double mean() const { return rows_ > 0 ? sum_ / rows_ : kUndefined; }
    /// 95%, after Agresti and Coull: about two cases are added at the least cost that a case could have had, and two at
    /// the most. A plain normal interval is far too narrow while a rare, dear outcome has yet to show.
    [[nodiscard]] Interval interval() const;

private:
    double rows_ = 0;
    double sum_ = 0;
    double squares_ = 0;
    double least_ = kInfinity;
    double most_ = -kInfinity;
};

/// How costs spread over the decided cases of a report.
struct CostSpread {
    double mean = 0;
    double deviation = 0;

    /// The terms must have costs.
    static CostSpread of(const Report& report, const ResolvedPolicy& policy);
    /// Half the width of the 95% interval from so many audited cases, as a share of the mean.
    [[nodiscard]] double precisionFrom(double audited) const;
    /// The inverse.
    [[nodiscard]] double auditedFor(double precision) const;
};

} // namespace calibrant
