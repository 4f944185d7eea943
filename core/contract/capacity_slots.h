#pragma once

#include "base/numbers.h"

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

namespace calibrant {

/// A case's place in the queue for capacity: the largest saving first, and then the least `score_id`.
struct Claim {
    double saving = 0;
    std::uint64_t lot = 0;

    bool operator<(const Claim& other) const {
        return saving != other.saving ? saving > other.saving : lot < other.lot;
    }
    bool operator==(const Claim&) const = default;
};

/// The first bytes of a `score_id`, as a number in the same order.
std::uint64_t lotOf(std::string_view scoreDigest);

/// The one allocation of a batch's slots. All claims enter, the queue is closed, and then each case asks for its slot.
/// Only claims that may still win are kept, so memory grows with the slots and not with the batch.
class Slots {
public:
    explicit Slots(double count) : count_(count) {}

    /// `cases` is how many the claim stands for: in a cohort, a row's count times its weight.
    void enter(Claim claim, double cases = 1);
    void close();

    /// Both steps, for cases that can be gone through twice, which spares the lots of all but the last few.
    /// `forEachClaim(visit)` must call `visit(saving, lot, cases)` for each claim, where `lot()` gives its lot.
    template <typename ForEachClaim>
    void shareAmong(const ForEachClaim& forEachClaim) {
        Slots bySaving(count_);
        forEachClaim([&](double saving, const auto& /*lot*/, double cases) { bySaving.enter({saving, 0}, cases); });
        bySaving.close();
        enter({kInfinity, 0}, bySaving.ahead_);
        forEachClaim([&](double saving, const auto& lot, double cases) {
            if (saving == bySaving.last_.saving) {
                enter({saving, lot()}, cases);
            }
        });
        close();
    }

    /// Whether one case gets a slot. Counting them off keeps the limit even if a case is repeated, or was never
    /// entered. Any number of threads may ask.
    template <typename Lot>
    bool take(double saving, const Lot& lot) {
        const Claim claim = claimOf(saving, lot);
        return claim == last_ ? leftForLast_-- > 0 : claim < last_ && leftAhead_-- > 0;
    }

    /// For a cohort, whose rows need not be whole cases: 1 or 0, but for the claims that share the last slots.
    template <typename Lot>
    [[nodiscard]] double shareOf(double saving, const Lot& lot) const {
        const Claim claim = claimOf(saving, lot);
        return claim == last_ ? lastShare_ : (claim < last_ ? 1 : 0);
    }

private:
    struct Entry {
        Claim claim;
        double cases = 0;
    };

    template <typename Lot>
    [[nodiscard]] Claim claimOf(double saving, const Lot& lot) const {
        return {saving, saving == last_.saving ? lot() : 0};
    }
    /// Sorts the queue, merges equal claims, and drops those behind the one that fills the last slot.
    void trim();

    double count_;
    std::vector<Entry> queue_;
    std::size_t sorted_ = 0;
    /// The claim that fills the last slot. While there is room for all, it is behind any real one.
    Claim last_{-kInfinity, 0};
    double ahead_ = 0;
    double lastShare_ = 0;
    std::atomic<std::int64_t> leftAhead_ = 0;
    std::atomic<std::int64_t> leftForLast_ = 0;
};

} // namespace calibrant
