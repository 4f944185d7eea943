#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace calibrant {

/// Calls `work` with each index below `count`, on all cores.
void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work);

void runTogether(const std::vector<std::function<void()>>& tasks);

inline constexpr std::size_t kPiece = 8192;

/// Calls `work(begin, end)` for pieces that cover [0, size).
inline void forEachPiece(std::size_t size, const std::function<void(std::size_t, std::size_t)>& work) {
    forEachIndex((size + kPiece - 1) / kPiece,
                 [&](std::size_t i) { work(i * kPiece, std::min(size, (i + 1) * kPiece)); });
}

/// Adds up `partial(begin, end)` over [0, size). The pieces and their order are fixed, so the rounding, and with it the
/// result, is the same for any number of threads.
template <typename Total, typename Partial>
Total sumInParallel(std::size_t size, const Partial& partial) {
    std::vector<Total> parts((size + kPiece - 1) / kPiece);
    forEachPiece(size, [&](std::size_t begin, std::size_t end) { parts[begin / kPiece] = partial(begin, end); });
    Total total{};
    for (const Total& part : parts) {
        total += part;
    }
    return total;
}

} // namespace calibrant
