#include "contract/capacity_slots.h"

namespace calibrant {

std::uint64_t lotOf(std::string_view scoreDigest) {
    std::uint64_t lot = 0;
    for (const char byte : scoreDigest.substr(0, sizeof lot)) {
        lot = lot << 8U | static_cast<unsigned char>(byte);
    }
    return lot;
}

void Slots::enter(Claim claim, double cases) {
    if (cases > 0 && !(last_ < claim)) {
        queue_.push_back({claim, cases});
        if (queue_.size() > 2 * sorted_ + 256) {
            trim();
        }
    }
}

void Slots::trim() {
    const auto byClaim = [](const Entry& a, const Entry& b) { return a.claim < b.claim; };
    const auto fresh = queue_.begin() + static_cast<std::ptrdiff_t>(sorted_);
    std::sort(fresh, queue_.end(), byClaim);
    std::inplace_merge(queue_.begin(), fresh, queue_.end(), byClaim);
    sorted_ = 0;
    ahead_ = 0;
    for (auto next = queue_.begin(); next != queue_.end();) {
        Entry merged{next->claim, 0};
        for (; next != queue_.end() && next->claim == merged.claim; ++next) {
            merged.cases += next->cases;
        }
        queue_[sorted_++] = merged;
        if (!exceeds(count_, ahead_ + merged.cases)) {
            last_ = merged.claim;
            lastShare_ = exceeds(ahead_ + merged.cases, count_) ? (count_ - ahead_) / merged.cases : 1;
            break;
        }
        ahead_ += merged.cases;
    }
    queue_.resize(sorted_);
}

void Slots::close() {
    trim();
    queue_ = {};
    leftAhead_ = std::llround(ahead_);
    leftForLast_ = std::llround(count_ - ahead_);
}

} // namespace calibrant
