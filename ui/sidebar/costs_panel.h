#pragma once

#include "views/document_view.h"
#include "views/steady_order.h"

class QLabel;
class QPushButton;

namespace calibrant {

class ValueSlider;

/// The costs of the two errors: the last action on a non-event, and the first action on an event.
class CostsPanel : public DocumentView {
public:
    explicit CostsPanel(StudyDocument& document);

private:
    enum Error : std::uint8_t { FalsePositive, FalseNegative };

    void refresh() override;
    void choose(Error error, double cost);

    std::array<ValueSlider*, 2> sliders_;
    SteadyOrder order_;
    QLabel* unit_;
    QLabel* hint_;
    QPushButton* equal_;
    /// One cost alone is not a cost table, and no value is assumed for the other, so it waits here.
    std::array<double, 2> undeclared_{kUndefined, kUndefined};
};

} // namespace calibrant
