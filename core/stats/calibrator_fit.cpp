#include "stats/calibrator_fit.h"

#include "base/format.h"
#include "policy/declarations.h"
#include "stats/hull.h"
#include "stats/tally_fit.h"

namespace calibrant {
namespace {

class Fitter {
public:
    Fitter(const Tally& tally, CalibratorMap map, Progress& progress)
        : tally_(tally), span_(map.isRaw ? tally.whole() : interiorOf(tally)), sums_(tally.sum(span_)),
          map_(std::move(map)), progress_(progress) {
        if (sums_.events == 0 || sums_.nonEvents() == 0) {
            throw InputError("A calibrator needs both events and non-events among the rows that it is fitted on, with "
                             "scores other than 0 and 1. Fit it on more rows.");
        }
    }

    /// Platt (1999). Its softened targets keep the fit finite even where the score separates the outcomes. It cannot
    /// mend an error that is not a straight line in the logit.
    CalibratorMap platt() {
        const double high = (sums_.events + 1) / (sums_.events + 2);
        const double low = 1 / (sums_.nonEvents() + 2);
        const double level = logit(std::lerp(low, high, sums_.eventRate()));
        scaleRawScores(tally_.score((span_.begin + span_.end) / 2));
        const auto model = [&](Point point) {
            return Observation{{1, map_.input(point.score)}, low + (high - low) * point.rate, point.weight};
        };
        const auto fit =
            isConstant() ? Coefficients{} : settled(fitTally<2>(tally_, span_, {level, 0}, model, progress_));
        map_.slope = std::max(0.0, fit[1]);
        map_.intercept = fit[1] > 0 ? fit[0] : level;
        return map_;
    }

    /// Guo et al. (2017). One parameter, so it cannot move the base rate.
    CalibratorMap temperature() {
        scaleRawScores(0);
        const auto model = [&](Point point) {
            return Observation{{map_.input(point.score)}, point.rate, point.weight};
        };
        map_.slope = std::max(0.0, settled(fitTally<1>(tally_, span_, {}, model, progress_))[0]);
        return map_;
    }

    /// Kull, Silva Filho and Flach (2017). As they do, a slope that comes out negative is fixed at 0.
    CalibratorMap beta() {
        if (map_.isRaw) {
            throw InputError("Beta calibration needs probabilities, and these scores are raw. Use platt or isotonic.");
        }
        const double level = logit(sums_.eventRate());
        const auto both = [](Point point) {
            return Observation{{1, std::log(point.score), -std::log1p(-point.score)}, point.rate, point.weight};
        };
        if (isSeparated(tally_, span_) && !isConstant()) {
            settled(std::nullopt);
        }
        const auto full = fitTally<3>(tally_, span_, {level}, both, progress_);
        Coefficients fit = full ? full->coefficients : Coefficients{0, -1, 0};
        if (fit[1] < 0 || fit[2] < 0) {
            const std::size_t kept = fit[1] < 0 ? 2 : 1;
            const auto one = [&](Point point) {
                return Observation{{1, both(point).features.at(kept)}, point.rate, point.weight};
            };
            const auto line =
                isConstant() ? Coefficients{} : settled(fitTally<2>(tally_, span_, {level}, one, progress_));
            fit = {line[1] > 0 ? line[0] : level};
            fit.at(kept) = std::max(0.0, line[1]);
        }
        map_.intercept = fit[0];
        map_.slope = fit[1];
        map_.upperSlope = fit[2];
        return map_;
    }

private:
    [[nodiscard]] bool isConstant() const { return tally_.score(span_.begin) == tally_.score(span_.end - 1); }

    /// By the middle of the rows, so that the fit is well conditioned whatever the scores' size or their outliers.
    void scaleRawScores(double centre) {
        for (const std::size_t outer : {(span_.end - span_.begin) / 4, std::size_t{0}}) {
            const double reach = std::max(std::abs(tally_.score(span_.begin + outer) / 2 - centre / 2),
                                          std::abs(tally_.score(span_.end - 1 - outer) / 2 - centre / 2));
            if (map_.isRaw && reach > 0) {
                // Rounded, since a contract holds these, and the centre was one row's score.
                map_.centre = centre == 0 ? 0 : format::roundestBetween(centre - reach / 64, centre + reach / 64);
                map_.spread = format::significant(reach, 2);
                return;
            }
        }
    }

    Coefficients settled(const std::optional<LogisticFit>& fit) const {
        if (!fit) {
            throw InputError("The " + kMethodNames(map_.method) +
                             " fit does not settle, as happens where the score separates the outcomes perfectly. Use "
                             "another method, or more rows.");
        }
        return fit->coefficients;
    }

    const Tally& tally_;
    Span span_;
    Sums sums_;
    CalibratorMap map_;
    Progress& progress_;
};

/// Zadrozny and Elkan (2002). It fits any rising shape, and for that reason overfits a few thousand rows or fewer.
CalibratorMap isotonic(const Tally& tally, CalibratorMap map) {
    // A contract holds the map, so a point lies beside a score that only one row has, a third of the way to the next at
    // most. Every row of the fit gets the same probability either way.
    const auto pointNear = [&](std::size_t entry, double neighbour) {
        const double score = tally.score(entry);
        const double reach = score + (neighbour / 3 - score / 3);
        if (tally.sum({tally.firstAtLeast(score), tally.firstAbove(score)}).rows > 1) {
            return score;
        }
        return neighbour > score ? format::roundestBetween(score, reach) : 0 - format::roundestBetween(-score, -reach);
    };
    const std::vector<Block> blocks = Hull(tally).all();
    const auto add = [&](double score, const Block& block) {
        if (map.scores.empty() || score > map.scores.back()) {
            map.scores.push_back(score);
            map.probabilities.push_back(
                std::max(block.rate(), map.probabilities.empty() ? 0 : map.probabilities.back()));
        }
    };
    for (std::size_t i = 1; i < blocks.size(); ++i) {
        const std::size_t first = blocks[i].begin;
        add(pointNear(first - 1, tally.score(first)), blocks[i - 1]);
        add(pointNear(first, tally.score(first - 1)), blocks[i]);
    }
    if (blocks.size() == 1) {
        add(0, blocks[0]);
    }
    return map;
}

CalibratorMap unboundedMap(const Tally& tally, Method method, bool isRaw, Progress& progress) {
    const CalibratorMap blank{method, isRaw};
    switch (method) {
    case Method::Platt: return Fitter(tally, blank, progress).platt();
    case Method::Temperature: return Fitter(tally, blank, progress).temperature();
    case Method::Beta: return Fitter(tally, blank, progress).beta();
    case Method::Isotonic: break;
    }
    return isotonic(tally, blank);
}

/// No number of rows can show a risk of exactly 0 or 1. The rows that `map` would be certain of get their own rate,
/// with half a row of each outcome added, unless that would put them out of order with the others.
Interval boundsFor(const CalibratorMap& map, const Tally& tally) {
    constexpr double least = Numeric{}.resolution;
    const std::size_t first = tally.firstWhere([&](double score) { return map.apply(score) > 0; });
    const std::size_t end = tally.firstWhere([&](double score) { return map.apply(score) >= 1; });
    const auto distance = [&](Span certain, bool isLow) {
        const Sums sums = tally.sum(certain);
        if (sums.rows == 0) {
            return least;
        }
        const double contrary = (isLow ? sums.eventRate() : 1 - sums.eventRate()) * sums.rows;
        const double nearest = first < end ? map.apply(tally.score(isLow ? first : end - 1)) : 0.5;
        // Rounded, since a contract holds it.
        return std::max(least, format::significant(std::min((contrary + 0.5) / (sums.rows + 1),
                                                            0.9 * std::min(0.5, isLow ? nearest : 1 - nearest)),
                                                   2));
    };
    return {distance({0, first}, true), 1 - distance({end, tally.size()}, false)};
}

} // namespace

CalibratorMap fitMap(const Tally& tally, Method method, bool isRaw, Progress& progress) {
    CalibratorMap map = unboundedMap(tally, method, isRaw, progress);
    map.bounds = boundsFor(map, tally);
    return map;
}

} // namespace calibrant
