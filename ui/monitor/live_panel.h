#pragma once

#include "monitor/monitor_report.h"

#include <QWidget>

class QLabel;

namespace calibrant {

class ChartPlot;
class SummaryView;
class TextTable;

/// How a live policy fares: the alerts, the figures in words, the plots, and a table for each way to slice the log.
class LivePanel : public QWidget {
public:
    /// `beside` goes to the right of the tabs.
    explicit LivePanel(QWidget* beside);
    void display(const LiveLog& log, const Monitoring& result, const std::optional<Shadow>& shadow);

private:
    QWidget* banner_;
    QLabel* verdict_;
    QLabel* alerts_;
    SummaryView* summary_;
    ChartPlot* diagram_;
    ChartPlot* cost_;
    ChartPlot* rate_;
    ChartPlot* drift_;
    std::array<TextTable*, 4> tables_;
};

} // namespace calibrant
