#pragma once

#include "views/document_view.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace calibrant {

class ChartPlot;
class NumberBox;

/// The full cost table, and the picture of why each threshold is where it is.
class CostTablePanel : public DocumentView {
public:
    explicit CostTablePanel(StudyDocument& document);

private:
    void refresh() override;
    void startFrom(int index);
    void editCosts(const QString& name, const std::function<void(CostTable&)>& change);

    Stamp<std::optional<CostTable>, double> drawn_;
    QComboBox* start_;
    QLineEdit* unit_;
    QPushButton* add_;
    QCheckBox* pricesHold_;
    std::array<NumberBox*, 2> hold_;
    QWidget* editor_;
    QLabel* remarks_;
    ChartPlot* plot_;
};

} // namespace calibrant
