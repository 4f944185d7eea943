#pragma once

#include "policy/bins.h"

#include <QColor>
#include <QString>

namespace calibrant {

/// Text colours have a contrast of at least 4.5 to 1 on the surface and on their own wash.
struct Theme {
    QColor surface, backdrop, border, control, selection;
    QColor text, muted, faint;
    QColor accent, button, threshold;
    QColor bad, good, warning;
};

const Theme& theme();

/// Sets the application's style, font, palette and style sheet.
void applyTheme(bool dark);

/// While it lasts, plots are drawn light, as for paper.
class LightTheme {
public:
    LightTheme();
    LightTheme(const LightTheme&) = delete;
    LightTheme& operator=(const LightTheme&) = delete;
    ~LightTheme();

private:
    Theme before_;
};

/// Qt 6.4 cannot be asked, so this judges by the palette that the application started with.
bool systemPrefersDark();

enum class Tone : std::uint8_t { Plain, Muted, Accent, Good, Warning, Bad };
QColor colorOf(Tone tone);
/// What goes before a verdict of this tone.
QString signOf(Tone tone);
QColor translucent(QColor color, double opacity);

enum class Marker : std::uint8_t { None, Disc, Ring, Square, Triangle, Diamond, Cross };

/// A status is told by its sign, shape and pattern, and not by colour alone.
struct StatusLook {
    QString name;
    QString sign;
    Tone tone;
    Marker marker;
    Qt::BrushStyle hatching;
    QString meaning;
};
StatusLook lookOf(BinStatus status);

} // namespace calibrant
