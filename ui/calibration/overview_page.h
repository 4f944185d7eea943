#pragma once

#include "views/document_view.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace calibrant {

class CostPlot;
class ReliabilityPlot;
class TextTable;

/// The verdict, the reliability diagram and the cost of the threshold, on one screen.
class OverviewPage : public DocumentView {
public:
    explicit OverviewPage(StudyDocument& document);

private:
    void refresh() override;
    QWidget* reliabilityCard();
    QWidget* costCard();
    QWidget* binCard();

    ReliabilityPlot* reliability_;
    QLabel* metrics_;
    CostPlot* cost_;
    QStackedWidget* costStack_;
    QLabel* noCurve_ = nullptr;

    QLabel* unit_;
    TextTable* bins_;
    QLabel* selection_;
    QPushButton* hold_;
};

} // namespace calibrant
