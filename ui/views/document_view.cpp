#include "views/document_view.h"

#include "document/edits.h"
#include "widgets/notices.h"

namespace calibrant {

DocumentView::DocumentView(StudyDocument& document) : document_(document) {
    connect(&document, &StudyDocument::changed, this, &DocumentView::refreshIfShown);
    connect(&document, &StudyDocument::selectionChanged, this, &DocumentView::refreshIfShown);
}

QWidget* refusalsOf(StudyDocument& document) {
    auto* notice = new NoticeBar;
    QObject::connect(&document, &StudyDocument::refused, notice,
                     [notice](const QString& message) { notice->display(Tone::Bad, message); });
    QObject::connect(&document, &StudyDocument::changed, notice, &QWidget::hide);
    return notice;
}

void DocumentView::refreshIfShown() {
    if (isVisible() && document_.isOpen()) {
        refresh();
    }
}

void DocumentView::showEvent(QShowEvent* /*event*/) {
    if (document_.isOpen()) {
        refresh();
    }
}

} // namespace calibrant
