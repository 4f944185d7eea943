#pragma once

#include "plots/theme.h"
#include "views/document_view.h"

class QLabel;

namespace calibrant {

/// A title, one large figure, and a line that puts it in context.
class FigureCard : public QFrame {
public:
    FigureCard(const QString& title, const QString& explanation);
    void display(const std::string& figure, const std::string& detail, Tone tone = Tone::Plain);

private:
    QLabel* figure_;
    QLabel* detail_;
};

/// Actions triggered, and the total, minimum and avoidable cost.
class CostCards : public DocumentView {
public:
    explicit CostCards(StudyDocument& document);

private:
    void refresh() override;
    void refreshActions();

    FigureCard* actions_;
    FigureCard* total_;
    FigureCard* minimum_;
    FigureCard* avoidable_;
};

} // namespace calibrant
