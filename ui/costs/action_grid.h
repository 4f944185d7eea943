#pragma once

#include "views/document_view.h"
#include "views/steady_order.h"

class QGridLayout;
class QLineEdit;
class QPushButton;

namespace calibrant {

class NumberBox;

/// The action-by-outcome table, edited in place: that of the terms, or one group's.
class ActionGrid : public DocumentView {
public:
    explicit ActionGrid(StudyDocument& document);
    void setGroup(std::optional<std::string> group);

private:
    struct Line {
        QLineEdit* name;
        NumberBox* ifEvent;
        NumberBox* ifNoEvent;
        QPushButton* remove;
    };

    void refresh() override;
    void addLine();

    QGridLayout* grid_;
    std::vector<Line> lines_;
    SteadyOrder order_;
    std::optional<std::string> group_;
};

} // namespace calibrant
