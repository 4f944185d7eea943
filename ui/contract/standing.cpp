#include "contract/standing.h"

#include "base/text.h"
#include "document/qt_text.h"

namespace calibrant {

Standing standingOf(const Verification& verification, const Contract* claimed, const Trust& trust) {
    const auto reason = verification.rejection();
    if (!reason) {
        const bool isAlone = verification.roles().size() == 1 && verification.roles()[0].needed == 1;
        return {Tone::Good, "Trusted and valid",
                isAlone ? "Signed by " + qs(join(verification.roles()[0].signedBy)) +
                              ". Your trust file asks for no one else; to require a second approver, give them a role "
                              "under Keys and trust."
                        : "Every role in your trust file has signed exactly these terms, and they are in force."};
    }
    const auto listed = claimed != nullptr ? trust.policies.find(claimed->terms.policyName) : trust.policies.end();
    if (claimed != nullptr && listed == trust.policies.end()) {
        return {Tone::Warning, "Not trusted yet",
                "You have not said whose signatures count for this policy, so what follows is only what the file "
                "claims. Get the signer's .pub file, and choose Trust a public key."};
    }
    if (claimed != nullptr && claimed->version < listed->second.minVersion) {
        return {Tone::Muted, "Retired",
                QString("Your trust file asks for version %1 or later.").arg(listed->second.minVersion), true};
    }
    constexpr std::array verdicts{"Not trusted",   "Revoked",       "Not valid",        "Retired",
                                  "Not qualified", "Not valid yet", "Too old to serve", "Expired"};
    return {Tone::Bad, verdicts.at(static_cast<std::size_t>(*reason)),
            qs(verification.message()) +
                (verification.signers().empty() ? " What follows is only what the file claims." : "")};
}

} // namespace calibrant
