#include "widgets/value_slider.h"

#include "base/format.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"

#include <QMouseEvent>
#include <QSlider>

namespace calibrant {
namespace {

constexpr int kPositions = 1000;

class Slider final : public QSlider {
public:
    explicit Slider(ValueSlider* owner) : QSlider(Qt::Horizontal), owner_(owner) {}

private:
    // A press on the groove moves the handle before sliderPressed(), so the drag has to begin here.
    void mousePressEvent(QMouseEvent* event) override {
        Q_EMIT owner_->dragStarted();
        QSlider::mousePressEvent(event);
    }
    void mouseReleaseEvent(QMouseEvent* event) override {
        QSlider::mouseReleaseEvent(event);
        Q_EMIT owner_->dragFinished();
    }
    // Scrolling the sidebar must not change a cost on the way.
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

    ValueSlider* owner_;
};

} // namespace

ValueSlider::ValueSlider(const QString& name, const QString& caption, const QString& explanation, Tone tone)
    : caption_(new ElidedLabel), box_(new NumberBox(name)), slider_(new Slider(this)), tone_(tone) {
    caption_->setText(caption);
    box_->setPlaceholderText("not set");
    box_->setToolTip(asTooltip(explanation));
    slider_->setToolTip(asTooltip(explanation));
    slider_->setAccessibleName(name + " slider");
    slider_->setAccessibleDescription(explanation);
    slider_->setRange(0, kPositions);
    slider_->setSingleStep(10);
    slider_->setPageStep(100);
    setLayout(column({row({Grow{caption_}, box_}, 4), slider_}, 1));
    connect(box_, &NumberBox::entered, this, &ValueSlider::valueChosen);
    connect(box_, &NumberBox::refused, this, &ValueSlider::refused);
    connect(slider_, &QSlider::valueChanged, this, &ValueSlider::slideTo);
}

void ValueSlider::setCaption(const QString& caption) {
    caption_->setText(caption);
}

void ValueSlider::slideTo(int position) {
    Q_EMIT valueChosen(
        format::significant(scale_.valueAt(static_cast<double>(position) / kPositions), scale_.logarithmic ? 2 : 3));
}

void ValueSlider::display(double value, const QString& text, const Axis& scale) {
    box_->display(std::isnan(value) ? QString() : text);
    setTone(slider_, std::isnan(value) ? Tone::Muted : tone_);
    if (!slider_->isSliderDown()) {
        scale_ = scale;
        const QSignalBlocker quiet(slider_);
        slider_->setValue(std::isnan(value) ? 0 : qRound(kPositions * std::clamp(scale.shareOf(value), 0.0, 1.0)));
    }
}

} // namespace calibrant
