#include "views/bin_table.h"

#include "base/format.h"
#include "document/qt_text.h"

namespace calibrant {

void displayBins(TextTable& table, const std::vector<Bin>& bins) {
    using format::probability;
    // One number of decimals for the whole column, set by the smallest forecast.
    const bool isRare = std::ranges::any_of(bins, [](const Bin& bin) { return bin.sums.meanScore() < 0.001; });
    // Two decimals save room, but would make a narrow interval seem to leave out its own rate.
    const bool isNarrow = std::ranges::any_of(bins, [](const Bin& bin) {
        const double rate = bin.sums.eventRate();
        return std::min(rate - bin.interval.low, bin.interval.high - rate) < 0.01;
    });
    const auto bound = [&](double value) { return isRare || isNarrow ? probability(value) : format::fixed(value, 2); };
    TableRows rows;
    for (const Bin& bin : bins) {
        const StatusLook look = lookOf(bin.status);
        Cell status(look.sign + ' ' + look.name, look.tone);
        status.tip = look.meaning;
        status.brief = bin.status == BinStatus::Miscalibrated ? look.sign + " Wrong" : QString();
        Cell observed = probability(bin.sums.eventRate());
        observed.tip = qs(format::counted(bin.sums.events, "event") +
                          ". 95% interval: " + format::interval(bin.interval, probability));
        if (const auto& [low, high] = bin.interval; bin.sums.rows > 0) {
            observed.brief = observed.text;
            observed.text += qs(" (" + bound(low) + "–" + bound(high) + ")");
        }
        rows.push_back({bin.label(), status, format::amount(bin.sums.rows), format::amount(bin.sums.events),
                        probability(bin.sums.meanScore()), observed,

                        format::fixed(bin.sums.gap(), isRare ? 4 : 3)});
    }
    table.display({{"Bin", false, "A range of scores. A square bracket includes its edge."},
                   {"Status", false},
                   {"Rows"},
                   {.title = "Events", .isOptional = true},
                   {"Predicted", true, "The mean score in the bin."},
                   {"Observed", true, "The share of events and, where there is room, its 95% Wilson interval."},
                   {"Gap", true, "The distance between predicted and observed."}},
                  std::move(rows));
}

} // namespace calibrant
