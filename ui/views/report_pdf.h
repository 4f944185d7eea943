#pragma once

#include "insight/report_model.h"
#include "insight/sensitivity.h"

#include <QByteArray>

namespace calibrant {

/// What a report's figures are drawn from.
struct PlotSources {
    Analysis analysis;
    /// These two may be absent if no figure needs them.
    EvidencePtr evidence;
    std::optional<Sensitivity> sensitivity;
    double logFloor = 0;
};

/// On A4, in the light theme. It draws with widgets, so it is for the GUI thread.
QByteArray reportPdf(const std::string& title, const ReportSections& sections, const PlotSources& sources);

} // namespace calibrant
