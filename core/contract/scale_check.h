#pragma once

#include "contract/contract.h"

#include <set>

namespace calibrant {

/// Tells a batch on the wrong scale from one with some bad scores. On the wrong scale, the few scores that happen to
/// lie in range mean something else too. The order of the scores plays no part.
class ScaleCheck {
public:
    explicit ScaleCheck(const Contract& contract);

    /// A score that is no number says nothing of the scale.
    void add(double score);
    ScaleCheck& operator+=(const ScaleCheck& other);

    [[nodiscard]] bool isWrong() const;
    /// The score to rule on: no number, if it lies in range and the scale is wrong.
    [[nodiscard]] double vetted(double score) const {
        return isWrong() && within(score, range_.low, range_.high) ? kUndefined : score;
    }
    [[nodiscard]] Interval range() const { return range_; }
    [[nodiscard]] double numbers() const { return numbers_; }
    [[nodiscard]] double outside() const { return outside_; }

private:
    void addValue(double outside);

    Interval range_;
    bool isRaw_;
    double numbers_ = 0;
    double outside_ = 0;
    /// The first few different scores out of range.
    std::set<double> values_;
};

} // namespace calibrant
