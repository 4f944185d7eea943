#include "monitor/outcome_labels.h"

#include "cohort/labels_and_dates.h"

namespace calibrant {
namespace {

constexpr std::array<std::string_view, 5> kWordsForNoOutcome{"pending", "unknown", "unresolved", "undetermined", "tbd"};

} // namespace

OutcomeLabels::OutcomeLabels(const ImportSettings& asSigned, const std::string& positive, const std::string& negative)
    : positive_(labelKey(positive.empty() ? asSigned.positive : positive)), negative_(labelKey(negative)),
      plainEvent_(positive_.empty() ? true : plainOutcome(positive_)), skipsOthers_(asSigned.skipInvalid) {
    if (negative_.empty() && positive_ == labelKey(asSigned.positive)) {
        negative_ = labelKey(asSigned.negative);
    }
    if (!negative_.empty() && negative_ == positive_) {
        throw InputError("One label cannot mean both event and no event.", "Check --positive and --negative.");
    }
}

OutcomeLabels::Meaning OutcomeLabels::meaningOf(std::string_view cell, const std::string& key) const {
    if (!key.empty() && (key == negative_ || key == positive_)) {
        return key == positive_ ? Meaning::Event : Meaning::NoEvent;
    }
    const std::optional<bool> plain = plainOutcome(key);
    if (!plain && isMissing(cell)) {
        return Meaning::Missing;
    }
    // Where 1 means "event" so does true, and where 0 does, so does false.
    if (plain && plain == plainEvent_) {
        return Meaning::Event;
    }
    if (!negative_.empty()) {
        // Beside a named 0, -1 is a third label and no other spelling of it; and the other way round.
        const bool isThird = (key == "-1" && negative_ == "0") || (key == "0" && negative_ == "-1");
        return plain && plainEvent_ && plain == plainOutcome(negative_) && !isThird ? Meaning::NoEvent
                                                                                    : Meaning::Unknown;
    }
    if (plain || (!positive_.empty() && std::ranges::count(kWordsForNoOutcome, key) == 0)) {
        return Meaning::Other;
    }
    return skipsOthers_ ? Meaning::Unknown : Meaning::Unreadable;
}

} // namespace calibrant
