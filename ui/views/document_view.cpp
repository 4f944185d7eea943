#include "views/document_view.h"

#include "document/edits.h"

namespace calibrant {

DocumentView::DocumentView(StudyDocument& document) : document_(document) {
    connect(&document, &StudyDocument::changed, this, &DocumentView::refreshIfShown);
    connect(&document, &StudyDocument::selectionChanged, this, &DocumentView::refreshIfShown);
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
