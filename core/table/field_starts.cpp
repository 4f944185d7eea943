#include "table/field_starts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/field_starts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace calibrant::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t kRunBytes = 64;

/// A bit for each byte of the run that ends a field.
HWY_INLINE std::uint64_t fieldEndsIn(const char* run, char separator) {
    static_assert(std::endian::native == std::endian::little);
    const simd::CappedTag<std::uint8_t, kRunBytes> lanes;
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kRunBytes; at += simd::Lanes(lanes)) {
        const auto bytes = simd::LoadU(lanes, reinterpret_cast<const std::uint8_t*>(run) + at);
        const auto isEnd = simd::Or(simd::Eq(bytes, simd::Set(lanes, static_cast<std::uint8_t>(separator))),
                                    simd::Eq(bytes, simd::Set(lanes, '\n')));
        std::uint64_t part = 0;
        simd::StoreMaskBits(lanes, isEnd, reinterpret_cast<std::uint8_t*>(&part));
        bits |= part << at;
    }
    return bits;
}

std::span<const std::uint32_t> findStarts(std::string_view text, char separator, std::vector<std::uint32_t>& starts) {
    starts.resize(std::max(starts.size(), text.size() + kRunBytes + 1));
    std::uint32_t* next = starts.data() + 1;
    std::array<char, kRunBytes> tail{};
    for (std::uint32_t at = 0; at < text.size(); at += kRunBytes) {
        const bool isWhole = at + kRunBytes <= text.size();
        if (!isWhole) {
            text.copy(tail.data(), kRunBytes, at);
        }
        std::uint64_t bits = fieldEndsIn(isWhole ? text.data() + at : tail.data(), separator);
        std::uint32_t* const end = next + std::popcount(bits);
        // Eight at a time, past the end if need be, so that the loop's length can be predicted.
        for (; next < end; next += 8) {
#pragma GCC unroll 8
            for (std::size_t i = 0; i < 8; ++i, bits &= bits - 1) {
                next[i] = at + 1 + std::countr_zero(bits);
            }
        }
        next = end;
    }
    return {starts.data(), next};
}

} // namespace calibrant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace calibrant {

HWY_EXPORT(findStarts);

std::span<const std::uint32_t> fieldStarts(std::string_view text, char separator) {
    thread_local std::vector<std::uint32_t> starts;
    return HWY_DYNAMIC_DISPATCH(findStarts)(text, separator, starts);
}

} // namespace calibrant
#endif
