#pragma once

#include "cohort/preview.h"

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
using ColumnNumbers = std::vector<double>;

/// As a cohort would have them, but not limited to any range.
ColumnNumbers scoresIn(const Preview& preview, std::size_t column, const ImportSettings& settings);

/// 1 for the event and 0 for the other of the column's two commonest values. Where nothing says which is the event,
/// it is the later in the alphabet, so that two columns with the same values agree.
ColumnNumbers classesIn(const Preview& preview, std::size_t column, const ImportSettings& settings);

/// How a column of classes lies along the scores.
enum class Separation : std::uint8_t {
    Overlapping,
    /// A threshold parts them, as it may part the real outcomes of a few rows.
    ByChance,
    /// They are the scores cut at a threshold.
    Cut
};
Separation separationOf(const ColumnNumbers& scores, const ColumnNumbers& classes, Scale scale);

/// How many standard errors the correlation of the two is above 0.
double riseWith(const ColumnNumbers& scores, const ColumnNumbers& values);

/// 1 where the two name the same class.
ColumnNumbers agreementOf(const ColumnNumbers& first, const ColumnNumbers& second);

/// Whether the scores are never under 0.5, and foretell `agreement` better than they do `outcomes`. So does the
/// confidence in a predicted class, whichever of the two agreeing columns is the prediction.
bool foretellsAgreement(const ColumnNumbers& scores, const ColumnNumbers& outcomes, const ColumnNumbers& agreement);

/// Whether many scores spread from 0.5 to 1, well above the event rate, and do not rise with the outcomes. So does a
/// confidence in a file that lacks the predicted class, or the real outcome.
bool isHighWhateverHappens(const ColumnNumbers& scores, const ColumnNumbers& outcomes);

/// False where the cohort's own rows show that its score is neither a class nor a confidence, and that its outcome is
/// no cut of it. The first rows nearly always do, which spares a second look at the file.
bool mayBeMistaken(const Cohort& cohort);

} // namespace calibrant
