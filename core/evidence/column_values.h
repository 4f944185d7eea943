#pragma once

#include "evidence/preview.h"

namespace calibrant {

/// What a column's cells look like. A few odd cells do not change the verdict.
struct Contents {
    bool isTwoValued = false;
    bool isZeroOrOne = false;
    bool isProbability = false;
    bool isDate = false;
    bool isNumber = false;
    /// Numbers of 0 or more that are not all 1.
    bool couldWeigh = false;
    /// Its one or two values, where it holds nothing but classes such as 0 and 1, or yes and no.
    std::vector<std::string> onlyClasses;
};

Contents contentsOf(const Preview& preview, std::size_t column);

/// A value for each row of a preview, undefined where the cell has none.
using Series = std::vector<double>;

/// As a cohort would have them, but not limited to any range.
Series scoresIn(const Preview& preview, std::size_t column, const Reading& reading);

/// 1 for the event and 0 for the other of the column's two commonest values. Where nothing says which is the event,
/// it is the later in the alphabet, so that two columns with the same values agree.
Series classesIn(const Preview& preview, std::size_t column, const Reading& reading);

/// How a column of classes lies along the scores.
enum class Separation : std::uint8_t {
    Overlapping,
    /// A threshold parts them, as it may part the real outcomes of a few rows.
    ByChance,
    /// They are the scores cut at a threshold.
    Cut
};
Separation separationOf(const Series& scores, const Series& classes, Scale scale);

/// How many standard errors the correlation of the two is above 0.
double riseWith(const Series& scores, const Series& values);

/// 1 where the two name the same class.
Series agreementOf(const Series& first, const Series& second);

/// Whether the scores are never under 0.5, and foretell `agreement` better than they do `outcomes`. So does the
/// confidence in a predicted class, whichever of the two agreeing columns is the prediction.
bool foretellsAgreement(const Series& scores, const Series& outcomes, const Series& agreement);

/// Whether many scores spread from 0.5 to 1, well above the event rate, and do not rise with the outcomes. So does a
/// confidence in a file that lacks the predicted class, or the real outcome.
bool isHighWhateverHappens(const Series& scores, const Series& outcomes);

/// False where the cohort's own rows show that its score is neither a class nor a confidence, and that its outcome is
/// no cut of it. The first rows nearly always do, which spares a second look at the file.
bool mayBeMistaken(const Cohort& cohort);

} // namespace calibrant
