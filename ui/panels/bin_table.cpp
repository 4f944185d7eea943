#include "panels/bin_table.h"

#include "base/format.h"
#include "document/qt_text.h"

namespace calibrant {

void displayBins(TextTable& table, const std::vector<Bin>& bins) {
    using format::probability;
    TableRows rows;
    for (const Bin& bin : bins) {
        const StatusLook look = lookOf(bin.status);
        Cell status(look.sign + ' ' + look.name, look.tone);
        status.tip = look.meaning;
        const auto brief = [](double value) {
            return value < 0.01 || value > 0.99 ? format::exact(format::significant(value, value < 0.01 ? 1 : 3))
                                                : format::fixed(value, 2);
        };
        Cell observed =
            probability(bin.sums.eventRate()) +
            (bin.sums.rows > 0 ? " (" + brief(bin.interval.low) + "–" + brief(bin.interval.high) + ")" : "");
        rows.push_back({bin.label(), status, format::amount(bin.sums.rows), format::amount(bin.sums.events),
                        probability(bin.sums.meanScore()), observed,
                        format::fixed(bin.sums.gap(), bin.sums.meanScore() < 0.01 ? 4 : 3)});
    }
    table.display({{"Bin", false, "A range of scores. A square bracket includes its edge."},
                   {"Status", false},
                   {"Rows"},
                   {"Events"},
                   {"Predicted", true, "The mean score in the bin."},
                   {"Observed (95%)", true, "The share of events, with its 95% Wilson interval."},
                   {"Gap", true, "The distance between predicted and observed."}},
                  std::move(rows));
}

} // namespace calibrant
