#pragma once

#include "document/study_document.h"

#include <QFrame>

namespace calibrant {

/// A widget that follows the open study. While it is hidden it does no work, and it catches up when shown.
class DocumentView : public QFrame {
protected:
    explicit DocumentView(StudyDocument& document);

    /// Called only while a study is open.
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    [[nodiscard]] StudyDocument& document() const { return document_; }
    [[nodiscard]] const Analysis& analysis() const { return document_.analysis(); }
    [[nodiscard]] const Report& report() const { return document_.analysis().report; }
    /// 0 where scales are linear.
    [[nodiscard]] double logFloor() const;

    /// Makes each drag of a slider or a plot one step of undo.
    template <typename Control>
    void undoDragsWhole(Control* control) {
        connect(control, &Control::dragStarted, &document_, &StudyDocument::beginGesture);
        connect(control, &Control::dragFinished, &document_, &StudyDocument::endGesture);
    }

private:
    void refreshIfShown();

    StudyDocument& document_;
};

} // namespace calibrant
