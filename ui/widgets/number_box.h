#pragma once

#include <QLineEdit>

namespace calibrant {

/// A box for an exact number. What is typed counts on Enter or on leaving; the arrow keys are left to the cursor.
class NumberBox : public QLineEdit {
    Q_OBJECT

public:
    explicit NumberBox(const QString& name, int characters = 7);

    /// Leaves alone what the user is in the middle of typing.
    void display(const QString& text);
    /// With all its digits, or empty if it is undefined.
    void display(double value);

Q_SIGNALS:
    void entered(double value);
    void refused(const QString& message);

private:
    void finish();

    QString shown_;
};

} // namespace calibrant
