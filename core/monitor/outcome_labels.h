#pragma once

#include "policy/import_settings.h"

namespace calibrant {

/// Reads the label of a live outcome as the signed cohort's labels were read.
class OutcomeLabels {
public:
    enum class Meaning : std::uint8_t {
        Event,
        NoEvent,
        /// No label is named for "no event", so this one stands for it if no other does.
        Other,
        Missing,
        /// Neither of the signed labels, such as "pending". The outcome is not known.
        Unknown,
        /// Nothing says whether it is an outcome.
        Unreadable
    };

    /// `positive` and `negative` are the caller's, and may be empty.
    OutcomeLabels(const ImportSettings& asSigned, const std::string& positive, const std::string& negative);

    /// `key` is the cell's labelKey().
    [[nodiscard]] Meaning meaningOf(std::string_view cell, const std::string& key) const;

    /// By labelKey(). Empty where none is named.
    [[nodiscard]] const std::string& positive() const { return positive_; }
    [[nodiscard]] const std::string& negative() const { return negative_; }

private:
    std::string positive_;
    std::string negative_;
    /// What the event's label means in a plain pair, where all plain pairs are read alike.
    std::optional<bool> plainEvent_;
    bool skipsOthers_;
};

} // namespace calibrant
