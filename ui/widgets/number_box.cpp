#include "widgets/number_box.h"

#include "base/format.h"
#include "base/text.h"
#include "document/qt_text.h"
#include "table/cells.h"

#include <QLocale>
#include <cmath>

namespace calibrant {

namespace {

/// The window prints thirty thousand as 30,000 everywhere, and where the decimal mark is a comma people type 30.000.
/// There, what we print could be a fraction, and so could a number typed over one that we show with three decimals.
std::optional<double> numberIn(const std::string& typed, const std::string& shown, const QLocale& locale) {
    if (!NumberReader::isAmbiguous(typed) || locale.decimalPoint() == ".") {
        return NumberReader({.point = true}).read(typed);
    }
    const bool isInDoubt = typed.find(',') != std::string::npos || NumberReader::isAmbiguous(shown);
    return isInDoubt ? std::nullopt : NumberReader({.comma = true}).read(typed);
}

} // namespace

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
    if (const auto value = numberIn(typed, shown_.toStdString(), locale())) {
        Q_EMIT entered(*value);
    } else if (NumberReader::isAmbiguous(typed)) {
        const auto [fraction, whole] = std::minmax({std::abs(NumberReader({.point = true}).read(typed).value_or(0)),
                                                    std::abs(NumberReader({.comma = true}).read(typed).value_or(0))});
        Q_EMIT refused(accessibleName() +
                       qs(": " + inQuotes(typed) + " can be read two ways. Type " + format::exact(whole) +
                          " for the larger, or " + format::fixed(fraction, 4) + " for the smaller."));
    } else if (!typed.empty()) {
        Q_EMIT refused(accessibleName() +
                       qs(": " + inQuotes(typed) + " is not a number. Type one such as 12 or 0.05."));
    }
}

} // namespace calibrant
