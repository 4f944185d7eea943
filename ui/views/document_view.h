#pragma once

#include "document/study_document.h"
#include "widgets/controls.h"

#include <QFrame>

namespace calibrant {

/// What some work was last done for, so that it is done again only when that changes.
template <typename... Inputs>
class Stamp {
public:
    /// True, and remembers them, if the inputs are new.
    bool renew(const Inputs&... inputs) {
        if (last_ && *last_ == std::tie(inputs...)) {
            return false;
        }
        last_.emplace(inputs...);
        return true;
    }

private:
    std::optional<std::tuple<Inputs...>> last_;
};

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
    /// Null without costs.
    [[nodiscard]] const ResolvedPolicy* policy() const { return document_.analysis().policy(); }
    /// 0 where scales are linear.
    [[nodiscard]] double logFloor() const { return document_.logFloor(); }

    /// Makes each drag of a slider or a plot one step of undo.
    template <typename Control>
    void undoDragsWhole(Control* control) {
        connect(control, &Control::dragStarted, &document_, &StudyDocument::beginGesture);
        connect(control, &Control::dragFinished, &document_, &StudyDocument::endGesture);
    }

    void refreshIfShown();

private:
    StudyDocument& document_;
};

/// For a dialog, which covers the window's own notice.
QWidget* refusalsOf(StudyDocument& document);

template <typename View>
QWidget* lazilyOn(StudyDocument& document) {
    return lazily([&document] { return new View(document); });
}

} // namespace calibrant
