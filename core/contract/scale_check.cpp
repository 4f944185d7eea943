#include "contract/scale_check.h"

#include "contract/decision_engine.h"

namespace calibrant {
namespace {

/// Fewer scores out of range than this are bad rows, however small the batch.
constexpr std::size_t kStraysForAWrongScale = 10;
constexpr double kShareOfVariedStrays = 0.05;

} // namespace

ScaleCheck::ScaleCheck(const Contract& contract)
    : range_(rangeOfScores(contract.settings, contract.calibrator)), isRaw_(contract.settings.scale == Scale::Raw) {}

void ScaleCheck::add(double score) {
    if (std::isfinite(score)) {
        ++numbers_;
        if (!within(score, range_.low, range_.high)) {
            ++outside_;
            addValue(score);
        }
    }
}

void ScaleCheck::addValue(double outside) {
    if (values_.size() < kStraysForAWrongScale) {
        values_.insert(outside);
    }
}

ScaleCheck& ScaleCheck::operator+=(const ScaleCheck& other) {
    numbers_ += other.numbers_;
    outside_ += other.outside_;
    std::ranges::for_each(other.values_, [this](double value) { addValue(value); });
    return *this;
}

bool ScaleCheck::isWrong() const {
    // Most percentages of a rare event are under 1, so a minority will do where it is too varied to be a code such as
    // -1 or 999. A raw score has no ends to its scale, and some always fall outside those that were seen.
    const bool areVaried = !isRaw_ && values_.size() == kStraysForAWrongScale;
    return outside_ >= kStraysForAWrongScale && outside_ > numbers_ * (areVaried ? kShareOfVariedStrays : 0.5);
}

} // namespace calibrant
