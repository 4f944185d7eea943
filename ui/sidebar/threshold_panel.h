#pragma once

#include "views/document_view.h"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace calibrant {

class ValueSlider;

/// A slider for each threshold, where it comes from, and the way back to the two that are derived.
class ThresholdPanel : public DocumentView {
public:
    explicit ThresholdPanel(StudyDocument& document);

private:
    void refresh() override;
    void refreshSliders();
    void addSlider();

    QBoxLayout* sliderLayout_;
    std::vector<ValueSlider*> sliders_;
    QLabel* limit_;
    QLabel* source_;
    QPushButton* costModel_;
    QPushButton* minimum_;
};

} // namespace calibrant
