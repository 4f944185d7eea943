#include "views/verdict_look.h"

#include "document/qt_text.h"
#include "policy/verdict.h"

namespace calibrant {

Tone toneOf(Verdict verdict) {
    return std::array{Tone::Good, Tone::Warning, Tone::Bad}.at(static_cast<std::size_t>(verdict));
}

QString headlineOf(Verdict verdict) {
    return signOf(toneOf(verdict)) + ' ' + qs(titleOf(verdict));
}

Cell verdictCell(const Qualification& qualification) {
    constexpr std::array<const char*, kGateCount> faults{"empty or thin bins",
                                                         "too many held",
                                                         "few events",
                                                         "large gaps",
                                                         "biased",
                                                         "uninformative",
                                                         "repeats",
                                                         "scores near 0",
                                                         "outside the dates",
                                                         "outcomes not final",
                                                         "too old",
                                                         "fitted on these rows",
                                                         "few events",
                                                         "a hidden slice"};
    const Verdict verdict = qualification.verdict();
    QStringList brief;
    QStringList findings;
    for (const Failure& failure : qualification.failures) {
        if (failure.showsError() == (verdict == Verdict::Wrong)) {
            const bool isBinOff = failure.cause == Failure::Cause::MiscalibratedBins;
            brief.append(isBinOff ? "miscalibrated bins"
                         : failure.gate == Gate::Regret && failure.showsError()
                             ? "costly"
                             : faults.at(static_cast<std::size_t>(failure.gate)));
        }
        findings.append(qs(failure.finding));
    }
    brief.removeDuplicates();
    Cell cell(headlineOf(verdict) + (brief.isEmpty() ? "" : ": " + brief.join(", ")), toneOf(verdict));
    cell.tip = findings.join('\n');
    return cell;
}

Cell verdictCell(const GroupFinding& group) {
    Cell cell = verdictCell(group.analysis.qualification);
    if (!group.analysis.isMember && group.verdict() != Verdict::Wrong) {
        // A small group is no fault, so it is not marked as one.
        cell.tone = group.verdict() == Verdict::Qualified ? Tone::Good : Tone::Muted;
        cell.text = (group.verdict() == Verdict::Qualified ? "✓ " : "") + qs(titleOf(group));
    }
    return cell;
}

} // namespace calibrant
