#include "plots/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QProxyStyle>

namespace calibrant {
namespace {

Theme& current() {
    static Theme colors;
    return colors;
}

Theme lightTheme() {
    return {0xffffff, 0xf3f4f7, 0xdfe2e8, 0xb9bfca, 0xe1edf8, 0x1b2230, 0x5d6675,
            0x9aa1ad, 0x1c66a8, 0x1f6cb0, 0xc96200, 0xbb3327, 0x16794b, 0x975800};
}

Theme darkTheme() {
    return {0x1f242d, 0x161a21, 0x343b48, 0x566072, 0x2a3d55, 0xe6e9ef, 0xa3acbb,
            0x6b7484, 0x6cb2f0, 0x2a72b8, 0xf5a142, 0xff8f84, 0x5fd19a, 0xf0bb5c};
}

QString wash(const QColor& color, float share) {
    const QColor& base = theme().surface;
    const auto mix = [share](float from, float to) { return from + share * (to - from); };
    return QColor::fromRgbF(mix(base.redF(), color.redF()), mix(base.greenF(), color.greenF()),
                            mix(base.blueF(), color.blueF()))
        .name();
}

QString styleSheet() {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    const Theme& t = theme();
    const std::vector<std::pair<QString, QColor>> colors{
        {"@surface", t.surface},     {"@backdrop", t.backdrop}, {"@border", t.border},       {"@control", t.control},
        {"@selection", t.selection}, {"@text", t.text},         {"@muted", t.muted},         {"@faint", t.faint},
        {"@accent", t.accent},       {"@button", t.button},     {"@threshold", t.threshold}, {"@bad", t.bad},
        {"@good", t.good},           {"@warning", t.warning}};
    for (const auto& [name, color] : colors) {
        sheet.replace(name + "Wash", wash(color, 0.08F))
            .replace(name + "Edge", wash(color, 0.35F))
            .replace(name, color.name());
    }
    return sheet;
}

class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        switch (hint) {
        case SH_Slider_AbsoluteSetButtons: return Qt::LeftButton;
        case SH_DialogButtonBox_ButtonsHaveIcons:
        case SH_ComboBox_AllowWheelScrolling: return 0;
        default: return QProxyStyle::styleHint(hint, option, widget, data);
        }
    }
};

void setUpOnce() {
    systemPrefersDark();
    QApplication::setStyle(new Style);
    QFont font = QApplication::font();
    if (QFontDatabase::hasFamily("Inter")) {
        font.setFamily("Inter");
    }
    // A desktop's own larger size is kept. Qt's default where there is no desktop is not.
    if (font.pointSizeF() <= 10 || qEnvironmentVariableIsEmpty("XDG_CURRENT_DESKTOP")) {
        font.setPixelSize(13);
    }
    QApplication::setFont(font);
}

} // namespace

const Theme& theme() {
    return current();
}

LightTheme::LightTheme() : before_(std::exchange(current(), lightTheme())) {}

LightTheme::~LightTheme() {
    current() = before_;
}

bool systemPrefersDark() {
    static const bool dark = QApplication::palette().window().color().lightness() < 128;
    return dark;
}

void applyTheme(bool dark) {
    if (!theme().surface.isValid()) {
        setUpOnce();
    }
    const Theme& t = current() = dark ? darkTheme() : lightTheme();
    QPalette palette(t.text, t.surface, t.surface, t.control, t.border, t.text, t.text, t.surface, t.surface);
    palette.setColor(QPalette::AlternateBase, t.backdrop);
    palette.setColor(QPalette::Highlight, t.button);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, t.faint);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, t.faint);
    }
    QApplication::setPalette(palette);
    qApp->setStyleSheet(styleSheet());
}

QColor colorOf(Tone tone) {
    const Theme& t = theme();
    return std::array{t.text, t.muted, t.accent, t.good, t.warning, t.bad}.at(static_cast<std::size_t>(tone));
}

QString signOf(Tone tone) {
    return std::array{"", "■", "", "✓", "△", "✗"}.at(static_cast<std::size_t>(tone));
}

QColor translucent(QColor color, double opacity) {
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

StatusLook lookOf(BinStatus status) {
    switch (status) {
    case BinStatus::Held:
        return {"Held", "■", Tone::Muted, Marker::Square, Qt::DiagCrossPattern, "Scores here get no decision."};
    case BinStatus::Empty:
        return {"Empty", "○", Tone::Warning, Marker::None, Qt::BDiagPattern, "No row has a score here."};
    case BinStatus::Thin:
        return {"Thin",           "△",
                Tone::Warning,    Marker::Triangle,
                Qt::FDiagPattern, "Too few rows to judge the probabilities here."};
    case BinStatus::Miscalibrated:
        return {"Miscalibrated", "✗",         Tone::Bad,
                Marker::Cross,   Qt::NoBrush, "The error is over the limits, by more than chance explains."};
    case BinStatus::Inconclusive:
        return {"Inconclusive", "◇",
                Tone::Warning,  Marker::Diamond,
                Qt::NoBrush,    "The gap is over the limit, but with these few rows the true one may be within it."};
    case BinStatus::Weak:
        return {"Weak",      "?",
                Tone::Muted, Marker::Ring,
                Qt::NoBrush, "No error shows, but there are too few events to rule one out. It does not stop signing."};
    case BinStatus::Ok: break;
    }
    return {"OK",         "✓",         Tone::Good,
            Marker::Disc, Qt::NoBrush, "Within the limits, and enough events to rule out a gross error."};
}

} // namespace calibrant
