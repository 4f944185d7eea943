#include "cohort/bad_rows.h"

#include "base/format.h"
#include "base/numbers.h"

#include <algorithm>

namespace calibrant {
namespace {

constexpr double kMostToSkip = 0.04;
/// Up to this many rows with one fault may be slips of the hand.
constexpr std::uint64_t kSlips = 3;

const std::string kMendTheRows =
    "Mend those rows. If they are no part of the population, leave them out with a filter.";
const std::string kFilterHint = "A filter is given with --where.";

std::uint64_t rowsOfKind(const Findings& findings, BadRows::Kind kind) {
    std::uint64_t rows = 0;
    for (const BadRows& bad : findings.badRows) {
        rows += bad.kind == kind ? bad.count : 0;
    }
    return rows;
}

InputError wrongScale(const Cohort& cohort) {
    const LostRows& lost = cohort.findings.lost;
    const bool isPercent = cohort.source.settings.scale == Scale::Percent;
    const double lowest = lost.lowestOutOfRange * (isPercent ? 100 : 1);
    const double highest = lost.highestOutOfRange * (isPercent ? 100 : 1);
    const std::string finding = std::string("The scores are not ") + (isPercent ? "percentages" : "probabilities") +
                                ": they reach " + format::amount(highest > 1 ? highest : lowest) +
                                (highest > 1 && lowest < 0 ? " and " + format::amount(lowest) : "") + ". ";
    if (lowest >= 0 && highest <= 100) {
        return InputError(finding + "They look like percentages, or points. Say what they are.",
                          "Give --scale percent, or --scale raw for points.");
    }
    if (lowest < 0 && std::max(-lowest, highest) <= 50) {
        return InputError(finding + "They look like log-odds, or raw margins. Say what they are.",
                          "Give --scale logit, or --scale raw for margins.");
    }
    return InputError(finding + "They look like raw points, which a calibrator can turn into probabilities. Say what "
                                "they are.",
                      "Give --scale raw, with --reverse if a higher score means less risk.");
}

bool meansNotYetKnown(const LabelCount& label) {
    constexpr std::array<std::string_view, 12> words{"pending",    "unknown",   "open",      "unsure",
                                                     "tbd",        "none",      "missing",   "unresolved",
                                                     "unlabelled", "unlabeled", "undecided", "undetermined"};
    return isMissing(label.spelling) || std::ranges::count(words, labelKey(label.spelling)) > 0;
}

std::optional<InputError> furtherClasses(const Cohort& cohort, bool areMany) {
    const Conventions& conventions = cohort.inference.conventions;
    std::vector<std::string> further;
    std::uint64_t rows = 0;
    for (const LabelCount& label : cohort.findings.labelsByCount()) {
        const std::string key = labelKey(label.spelling);
        if (key != conventions.positive && key != conventions.negative && !meansNotYetKnown(label)) {
            further.push_back(label.spelling);
            rows += label.count;
        }
    }
    if (rows <= kSlips && !(areMany && 2 * rows > cohort.findings.badRowCount())) {
        return std::nullopt;
    }
    return InputError("The column " + inQuotes(cohort.source.settings.label) +
                          " has more than two classes: it also holds " + quotedList(further) +
                          ". Leaving a class out would change the event rate. Use a column that says of every case "
                          "whether the event happened, or a filter if the class is no part of the population.",
                      "Name such a column with --label, or give a filter with --where.");
}

/// A likelihood-ratio test at one in a thousand.
bool followTheOutcome(const Cohort& cohort) {
    const LostRows& lost = cohort.findings.lost;
    const double rate = (cohort.events + lost.events) / (cohort.rows + lost.events + lost.nonEvents);
    const auto part = [&](double seen, double share) {
        return seen > 0 ? seen * std::log(seen / ((lost.events + lost.nonEvents) * share)) : 0;
    };
    return 2 * (part(lost.events, rate) + part(lost.nonEvents, 1 - rate)) > 10.83;
}

/// Kolmogorov's test at one in a thousand, which sees a gap in the middle as well as at either end.
bool followTheScore(const Cohort& cohort) {
    std::vector<double> lost = cohort.findings.lost.scores;
    if (lost.size() <= kSlips) {
        return false;
    }
    std::ranges::sort(lost);
    // The good cases by the first lost score that they are under, and that they are at or under.
    std::vector<double> under(lost.size() + 1);
    std::vector<double> atOrUnder(lost.size() + 1);
    for (const RowChunk& chunk : cohort.chunks) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const auto equal = std::ranges::equal_range(lost, chunk.scores[row]);
            under[equal.end() - lost.begin()] += chunk.count(row) / cohort.rows;
            atOrUnder[equal.begin() - lost.begin()] += chunk.count(row) / cohort.rows;
        }
    }
    const auto count = static_cast<double>(lost.size());
    double distance = 0;
    double shareUnder = 0;
    double shareAtOrUnder = 0;
    for (std::size_t i = 0; i < lost.size(); ++i) {
        shareUnder += under[i];
        shareAtOrUnder += atOrUnder[i];
        distance = std::max({distance, shareUnder - static_cast<double>(i) / count,
                             static_cast<double>(i + 1) / count - shareAtOrUnder});
    }
    return distance * std::sqrt(count) > 1.95;
}

/// The cause of most bad rows, where it has a remedy of its own.
std::optional<InputError> commonestCause(const Cohort& cohort) {
    const auto most = [&](BadRows::Kind kind) {
        return 2 * rowsOfKind(cohort.findings, kind) > cohort.findings.badRowCount();
    };
    if (most(BadRows::Kind::DayNumber)) {
        return InputError("Serial numbers count from different days in different programs, so the dates must be saved "
                          "again as dates.",
                          "Or choose another column with --time or --where.");
    }
    if (most(BadRows::Kind::Shape)) {
        return InputError("The rows do not fit the header. It may lack a name, or a value may hold the separator "
                          "without quotes, as a decimal comma does between commas.",
                          "Mend the file, or export it again.");
    }
    return std::nullopt;
}

} // namespace

std::optional<InputError> objectionToSkipping(const Cohort& cohort) {
    const Findings& findings = cohort.findings;
    if (findings.badRows.empty()) {
        return std::nullopt;
    }
    const double lost = cohort.queryResult ? static_cast<double>(findings.badRowCount()) : findings.lost.cases;
    const double share = cohort.rows > 0 ? lost / (lost + cohort.rows) : 1;
    const bool areMany = share > kMostToSkip;
    const std::uint64_t outOfRange = rowsOfKind(findings, BadRows::Kind::ScoreOutOfRange);
    // One value that recurs, such as -999, stands for a missing score.
    const bool varies = findings.lost.lowestOutOfRange < findings.lost.highestOutOfRange;
    const bool isScaleWrong = (varies && outOfRange > kSlips) || (areMany && 2 * outOfRange > findings.badRowCount() &&
                                                                  (varies || outOfRange == 1 || share > 0.5));
    if (isScaleWrong) {
        return wrongScale(cohort);
    }
    if (auto cause = furtherClasses(cohort, areMany)) {
        return cause;
    }
    if (auto cause = areMany ? commonestCause(cohort) : std::nullopt) {
        return cause;
    }
    if (cohort.size() == 0) {
        return InputError("No good row is left. Check the columns, what the scores are, and the filters.",
                          "They are given with --score, --label, --scale and --where.");
    }
    if (areMany) {
        return InputError("The bad rows are " + format::percent(share) + " of the cases, too many to leave out. " +
                              (cohort.queryResult ? "Mend the table or the query, and run it again." : kMendTheRows),
                          kFilterHint);
    }
    if (followTheOutcome(cohort)) {
        const LostRows& rows = findings.lost;
        return InputError(
            "The bad rows follow the outcome: " + format::percent(rows.events / (rows.events + rows.nonEvents)) +
                " of them are events, against " + format::percent(cohort.events / cohort.rows) + " of the rest. " +
                kMendTheRows,
            kFilterHint);
    }
    if (followTheScore(cohort)) {
        return InputError("The bad rows follow the score: they gather in one part of its range. " + kMendTheRows,
                          kFilterHint);
    }
    return std::nullopt;
}

} // namespace calibrant
