#pragma once

#include "policy/decision.h"

namespace calibrant {

/// How resolved terms decide a case of any group.
class Rulebook {
public:
    /// One group's part, or the whole where the terms have no groups.
    struct Page {
        CostTable costs;
        Decider decider;
        std::optional<Rationer> rationer;

        /// The saving with which a case that is to get `action` competes for capacity. Nothing if it needs none. Under
        /// the cost model, 0 means that it is not worth any.
        [[nodiscard]] std::optional<double> claimOf(std::size_t action, double probability) const;
    };

    /// The terms must have costs.
    explicit Rulebook(const Terms& resolved);

    /// Null for a group that the terms do not list.
    [[nodiscard]] const Page* pageFor(std::string_view group) const;

private:
    bool hasGroups_;
    std::map<std::string, Page, std::less<>> pages_;
};

} // namespace calibrant
