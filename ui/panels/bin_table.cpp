#include "panels/bin_table.h"

#include "base/format.h"
#include "document/qt_text.h"

namespace calibrant {

void displayBins(TextTable& table, const std::vector<Bin>& bins) {
    using format::probability;
    // Long edges, small rates or large counts leave the intervals to the tooltips and the diagram.
    const bool hasRoom = std::ranges::all_of(bins, [](const Bin& bin) {
        return bin.label().size() <= 12 && bin.sums.rows < 1e4 && !(bin.sums.meanScore() < 0.01);
    });
    TableRows rows;
    for (const Bin& bin : bins) {
        const StatusLook look = lookOf(bin.status);
        Cell status(look.sign + ' ' + look.name, look.tone);
        status.tip = look.meaning;
        Cell observed = probability(bin.sums.eventRate());
        observed.tip = "95% interval: " + qs(format::interval(bin.interval, probability));
        if (hasRoom && bin.sums.rows > 0) {
            observed.text +=
                qs(" (" + format::fixed(bin.interval.low, 2) + "–" + format::fixed(bin.interval.high, 2) + ")");
        }
        rows.push_back({bin.label(), status, format::amount(bin.sums.rows), format::amount(bin.sums.events),
                        probability(bin.sums.meanScore()), observed,
                        format::fixed(bin.sums.gap(), bin.sums.meanScore() < 0.01 ? 4 : 3)});
    }
    table.display(
        {{"Bin", false, "A range of scores. A square bracket includes its edge."},
         {"Status", false},
         {"Rows"},
         {"Events"},
         {"Predicted", true, "The mean score in the bin."},
         {hasRoom ? "Observed (95%)" : "Observed", true, "The share of events, with its 95% Wilson interval."},
         {"Gap", true, "The distance between predicted and observed."}},
        std::move(rows));
}

} // namespace calibrant
