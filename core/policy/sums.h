#pragma once

#include "base/numbers.h"

namespace calibrant {

/// All that the rules need to know of a set of rows. Rows and events are counts, and so support; the rest is weighted.
struct Sums {
    double rows = 0;
    double events = 0;
    double eventWeight = 0;
    double nonEventWeight = 0;
    double scoreSum = 0;
    /// Σw², from which follows how much the rows know.
    double eventSquares = 0;
    double nonEventSquares = 0;

    /// Of `count` rows that are alike.
    static Sums of(double score, double outcome, double count, double rowWeight) {
        const double mass = count * rowWeight;
        const double square = mass * rowWeight;
        return {count,        count * outcome,  mass * outcome,        mass * (1 - outcome),
                mass * score, square * outcome, square * (1 - outcome)};
    }

    [[nodiscard]] double nonEvents() const { return rows - events; }
    [[nodiscard]] double weight() const { return eventWeight + nonEventWeight; }
    [[nodiscard]] double eventRate() const { return rows > 0 ? eventWeight / weight() : kUndefined; }
    [[nodiscard]] double meanScore() const { return rows > 0 ? std::min(1.0, scoreSum / weight()) : kUndefined; }
    [[nodiscard]] double gap() const {
        return nearlyEqual(meanScore(), eventRate()) ? 0 : std::abs(meanScore() - eventRate());
    }

    /// The given share of the way to `other`.
    [[nodiscard]] Sums blendedWith(const Sums& other, double share) const {
        const auto mix = [&](double Sums::* part) { return std::lerp(this->*part, other.*part, share); };
        return {mix(&Sums::rows),     mix(&Sums::events),       mix(&Sums::eventWeight),    mix(&Sums::nonEventWeight),
                mix(&Sums::scoreSum), mix(&Sums::eventSquares), mix(&Sums::nonEventSquares)};
    }

    Sums& operator+=(const Sums& other) {
        rows += other.rows;
        events += other.events;
        eventWeight += other.eventWeight;
        nonEventWeight += other.nonEventWeight;
        scoreSum += other.scoreSum;
        eventSquares += other.eventSquares;
        nonEventSquares += other.nonEventSquares;
        return *this;
    }
    bool operator==(const Sums&) const = default;
};

} // namespace calibrant
