#pragma once

#include "plots/canvas.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace calibrant {

class NumberBox;

/// A caption, a box for an exact value, and a slider on a linear or logarithmic scale.
class ValueSlider : public QWidget {
    Q_OBJECT

public:
    ValueSlider(const QString& name, const QString& caption, const QString& explanation, Tone tone);

    void setCaption(const QString& caption);
    /// An undefined value shows as not set.
    void display(double value, const QString& text, const Axis& scale);

Q_SIGNALS:
    void valueChosen(double value);
    void dragStarted();
    void dragFinished();
    void refused(const QString& message);

private:
    void slideTo(int position);

    QLabel* caption_;
    NumberBox* box_;
    QSlider* slider_;
    Tone tone_;
    Axis scale_;
};

} // namespace calibrant
