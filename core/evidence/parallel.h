#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace calibrant {

/// Calls `work` with each index below `count`, on all cores.
void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work);

void runTogether(const std::vector<std::function<void()>>& tasks);

/// Adds up `partial(begin, end)` over [0, size). The pieces and their order are fixed, so the rounding, and with it the
/// result, is the same for any number of threads.
template <typename Total, typename Partial>
Total sumInParallel(std::size_t size, const Partial& partial) {
    constexpr std::size_t piece = 8192;
    std::vector<Total> parts((size + piece - 1) / piece);
    forEachIndex(parts.size(), [&](std::size_t i) { parts[i] = partial(i * piece, std::min(size, (i + 1) * piece)); });
    Total total{};
    for (const Total& part : parts) {
        total += part;
    }
    return total;
}

} // namespace calibrant
