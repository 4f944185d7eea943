#include "views/verdict_look.h"

#include "document/qt_text.h"

namespace calibrant {

Cell verdictCell(const Qualification& qualification) {
    constexpr std::array faults{"empty or thin bins",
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
                                "fitted on these rows"};
    QStringList brief;
    QStringList findings;
    for (const Failure& failure : qualification.failures) {
        brief.insert(failure.gate == Gate::Bias ? 0 : brief.size(), faults.at(static_cast<std::size_t>(failure.gate)));
        findings.append(qs(failure.finding));
    }
    brief.removeDuplicates();
    Cell cell =
        brief.isEmpty() ? Cell("✓ Qualified", Tone::Good) : Cell("✗ " + capitalized(brief.join(", ")), Tone::Bad);
    cell.tip = findings.join('\n');
    return cell;
}

} // namespace calibrant
