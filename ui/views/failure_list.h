#pragma once

#include "insight/remedies.h"
#include "views/document_view.h"

class QLabel;
class QPushButton;
class QBoxLayout;

namespace calibrant {

/// The failed gates in plain words, each with its remedies as buttons.
class FailureList : public DocumentView {
public:
    /// Brief shows the first finding, so that the plots keep their room. Full shows all, with their advice.
    enum class Detail : std::uint8_t { Brief, Full };
    FailureList(StudyDocument& document, Detail detail);

private:
    struct Line {
        QWidget* widget;
        QLabel* text;
        std::array<QPushButton*, 3> buttons;
        std::vector<Remedy> remedies;
    };

    void refresh() override;
    void addLine();
    void apply(const Remedy& remedy);

    Detail detail_;
    QBoxLayout* layout_;
    std::vector<Line> lines_;
};

/// The verdict, above the figures that it is about.
class VerdictBanner : public DocumentView {
public:
    VerdictBanner(StudyDocument& document, std::function<void()> showAllChecks);

private:
    void refresh() override;

    QLabel* verdict_;
    QLabel* passed_;
    FailureList* failures_;
    QPushButton* allChecks_;
};

} // namespace calibrant
