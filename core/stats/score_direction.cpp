#include "stats/score_direction.h"

#include "stats/estimators.h"

namespace calibrant {
namespace {

/// How many standard errors the AUC is under a half.
double fallOf(const Tally& tally) {
    const Sums& total = tally.total();
    if (total.events == 0 || total.nonEvents() == 0) {
        return 0;
    }
    const Figure auc = aucOf(tally);
    // The interval knows of weights, but has no width where a few rows are in perfect order. Mann and Whitney's has.
    const double byChance = std::sqrt((total.rows + 1) / (12 * total.events * total.nonEvents()));
    return (0.5 - auc.value) / std::fmax(byChance, (auc.interval.high - auc.value) / kZ95);
}

} // namespace

void requireRisingScores(const CohortSource& source, std::initializer_list<const Tally*> parts) {
    double fall = 0;
    for (const Tally* part : parts) {
        fall += fallOf(*part) / std::sqrt(static_cast<double>(parts.size()));
    }
    if (fall <= 3) {
        return;
    }
    const std::string column = "The scores in " + inQuotes(source.settings.score);
    throw inFile(source.path,
                 source.settings.reverse
                     ? InputError(column + " run the other way once they are reversed: in the file, a higher score "
                                           "already means more risk. Read them as they are.",
                                  "Leave out --reverse, or take \"reverse\" out of the study.")
                     : InputError(column + " run the other way: a higher score means less risk, and no calibrator can "
                                           "turn that round. Say so where you choose the columns, or check which "
                                           "label is the event.",
                                  "Give --reverse, or name the event with --positive."));
}

} // namespace calibrant
