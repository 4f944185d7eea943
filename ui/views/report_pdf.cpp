#include "views/report_pdf.h"

#include "document/qt_text.h"
#include "plots/cost_charts.h"
#include "plots/cost_plot.h"
#include "plots/reliability_plot.h"

#include <QApplication>
#include <QBuffer>
#include <QPdfWriter>
#include <QTextDocument>

namespace calibrant {
namespace {

QString asHtml(const std::string& text) {
    return qs(text).toHtmlEscaped();
}

std::unique_ptr<PlotView> plotOf(ReportFigure::Plot which, const PlotSources& sources) {
    const Analysis& analysis = sources.analysis;
    if (which == ReportFigure::Plot::Reliability) {
        auto plot = std::make_unique<ReliabilityPlot>(ReliabilityPlot::Drags::Nothing);
        plot->display(analysis.report, analysis.terms, sources.logFloor);
        return plot;
    }
    if (which == ReportFigure::Plot::TotalCost) {
        auto plot = std::make_unique<CostPlot>();
        plot->display(sources.evidence, analysis, sources.logFloor);
        return plot;
    }
    auto plot = std::make_unique<ChartPlot>("");
    plot->display(which == ReportFigure::Plot::AvoidableCost
                      ? charts::avoidableMap(sources.sensitivity.value())
                      : charts::expectedCosts(analysis.policy()->costs, sources.logFloor));
    return plot;
}

/// Turns each kind of block into HTML, and keeps the pictures in `document`.
struct HtmlRenderer {
    const PlotSources& sources;
    QTextDocument& document;
    int pictures = 0;

    QString operator()(const Paragraph& paragraph) const {
        return (paragraph.isDetail ? "<p style='margin-left:16px'>" : "<p>") + asHtml(paragraph.text) + "</p>";
    }

    QString operator()(const ReportTable& table) const {
        const auto cellsOf = [&](const std::vector<std::string>& row) {
            QString html;
            for (std::size_t i = 0; i < row.size(); ++i) {
                html += QString(i == 0 ? "<td style='white-space:nowrap; color:#5d6675; padding-right:10px'>"
                                       : (table.alignment.at(i) == 'r' ? "<td align='right'>" : "<td>")) +
                        asHtml(row[i]) + "</td>";
            }
            return html + "</tr>";
        };
        QString html = "<table width='100%' cellpadding='2' cellspacing='0'>";
        html += table.header.empty() ? "" : "<tr bgcolor='#e1edf8'>" + cellsOf(table.header);
        for (const auto& row : table.rows) {
            html += "<tr>" + cellsOf(row);
        }
        return html + "</table>";
    }

    QString operator()(const ReportFigure& figure) {
        QString html = "<p>";
        for (const ReportFigure::Plot which : figure.plots) {
            const bool isWide = which == ReportFigure::Plot::Reliability;
            const QString name = "plot" + QString::number(++pictures);
            document.addResource(
                QTextDocument::ImageResource, QUrl(name),
                QImage::fromData(plotOf(which, sources)->exportedAt(isWide ? QSize(760, 400) : QSize(400, 270))));
            html += QString("<img src='%1' width='%2'>").arg(name).arg(isWide ? 630 : 310);
        }
        return html + "</p>";
    }
};

} // namespace

QByteArray reportPdf(const std::string& title, const ReportSections& sections, const PlotSources& sources) {
    const LightTheme onPaper;
    QTextDocument document;
    HtmlRenderer renderer{sources, document};
    QString html = "<body style='color:#1b2230'><h1>" + asHtml(title) + "</h1>";
    for (const ReportSection& section : sections) {
        if (!section.title.empty()) {
            html += QString("<h3 style='color:#1c66a8;%1'>%2</h3>")
                        .arg(section.startsPage ? "page-break-before:always" : "", asHtml(section.title));
        }
        for (const auto& block : section.blocks) {
            html += std::visit(renderer, block);
        }
    }
    QFont font(QApplication::font().family());
    font.setPointSizeF(9);
    document.setDefaultFont(font);
    document.setHtml(html + "</body>");

    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(qs(title));
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
    document.print(&writer);
    return buffer.data();
}

} // namespace calibrant
