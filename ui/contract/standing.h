#pragma once

#include "contract/verification.h"
#include "plots/theme.h"

namespace calibrant {

/// A verification in the window's words, which name its own controls.
struct Standing {
    Tone tone = Tone::Bad;
    /// Such as "Trusted and valid".
    QString state;
    QString explanation;
    bool isRetired = false;

    /// With a sign, so that it does not rest on colour.
    [[nodiscard]] QString verdict() const { return signOf(tone) + ' ' + state; }
};

/// `claimed` is what the file says, or null if it is not sound.
Standing standingOf(const Verification& verification, const Contract* claimed, const Trust& trust);

} // namespace calibrant
