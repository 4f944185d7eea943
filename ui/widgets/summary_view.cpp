#include "widgets/summary_view.h"

#include "document/qt_text.h"
#include "plots/theme.h"

#include <QEvent>

namespace calibrant {

SummaryView::SummaryView(const QString& name) {
    setAccessibleName(name);
    setFrameShape(NoFrame);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    document()->setDocumentMargin(0);
}

void SummaryView::display(std::vector<SummaryLine> lines) {
    if (lines != lines_) {
        lines_ = std::move(lines);
        render();
    }
}

void SummaryView::render() {
    QString html = "<table cellpadding=3>";
    for (const SummaryLine& line : lines_) {
        html += "<tr><td style='white-space:nowrap; padding-right:12px; color:" + theme().muted.name() + "'>" +
                qs(line.heading).toHtmlEscaped() + "</td><td>" + qs(line.text).toHtmlEscaped().replace('\n', "<br>") +
                "</td></tr>";
    }
    setHtml(html + "</table>");
}

void SummaryView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        render();
    }
}

} // namespace calibrant
