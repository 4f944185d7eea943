#include "panels/number_box.h"

#include "base/format.h"
#include "base/text.h"
#include "document/qt_text.h"
#include "table/cells.h"

#include <cmath>

namespace calibrant {

NumberBox::NumberBox(const QString& name, int characters) {
    setAccessibleName(name);
    setAlignment(Qt::AlignRight);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * characters + 20);
    connect(this, &QLineEdit::editingFinished, this, &NumberBox::finish);
}

void NumberBox::display(const QString& text) {
    shown_ = text;
    if (!isModified() && text != this->text()) {
        setText(text);
        setCursorPosition(0);
    }
}

void NumberBox::display(double value) {
    display(std::isnan(value) ? QString() : qs(format::exact(value)));
}

void NumberBox::finish() {
    if (!isModified()) {
        return;
    }
    const std::string typed = text().trimmed().toStdString();
    setText(shown_);
    if (const auto value = NumberReader().read(typed)) {
        Q_EMIT entered(*value);
    } else if (NumberReader::isAmbiguous(typed)) {
        Q_EMIT refused(accessibleName() +
                       qs(": " + inQuotes(typed) +
                          " can be read two ways. Type 1200 for a thousand and two hundred, or 1.2 for the fraction."));
    } else if (!typed.empty()) {
        Q_EMIT refused(accessibleName() +
                       qs(": " + inQuotes(typed) + " is not a number. Type one such as 12 or 0.05."));
    }
}

} // namespace calibrant
