#pragma once

#include <QString>

#include <string_view>

namespace calibrant {

inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Tooltips guess at rich text, so text is escaped for them. As rich text it also wraps.
inline QString asTooltip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// Buttons and menus would take an ampersand for a shortcut.
inline QString asButtonText(QString text) {
    return text.replace('&', "&&");
}

inline QString capitalized(const QString& text) {
    return text.left(1).toUpper() + text.mid(1);
}

} // namespace calibrant
