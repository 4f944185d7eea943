#pragma once

#include "monitor/live_log.h"

#include <bit>

namespace calibrant {

/// Finds a case by its id, exactly. A slot has half of the id's hash, so that few ids are compared.
class IdIndex {
public:
    static constexpr std::size_t kNowhere = SIZE_MAX;

    static std::uint64_t hashOf(std::string_view id) { return std::hash<std::string_view>()(id); }

    explicit IdIndex(const LiveLog& log) : log_(log), slots_(std::bit_ceil(log.cases.size() * 3 / 2 + 2)) {}

    [[nodiscard]] std::size_t find(std::string_view id) const { return caseIn(slots_[slotOf(id, hashOf(id))]); }

    /// Starts to fetch the slot of an id that will soon be asked for, since it is never in the cache.
    void expect(std::string_view id) const { __builtin_prefetch(&slots_[hashOf(id) & (slots_.size() - 1)]); }

    /// Gives the earlier case with this one's id, if there is one, and otherwise takes it in.
    std::size_t add(std::size_t index) {
        const std::uint64_t hash = hashOf(log_.id(index));
        std::uint64_t& slot = slots_[slotOf(log_.id(index), hash)];
        const std::size_t earlier = caseIn(slot);
        slot = slot != 0 ? slot : (hash & ~kIndexBits) | (index + 1);
        return earlier;
    }

private:
    static constexpr std::uint64_t kIndexBits = 0xFFFF'FFFF;
    static std::size_t caseIn(std::uint64_t slot) { return slot == 0 ? kNowhere : (slot & kIndexBits) - 1; }

    [[nodiscard]] std::size_t slotOf(std::string_view id, std::uint64_t hash) const {
        std::size_t at = hash & (slots_.size() - 1);
        while (slots_[at] != 0 && (((slots_[at] ^ hash) & ~kIndexBits) != 0 || log_.id(caseIn(slots_[at])) != id)) {
            at = (at + 1) & (slots_.size() - 1);
        }
        return at;
    }

    const LiveLog& log_;
    std::vector<std::uint64_t> slots_;
};

} // namespace calibrant
