#include "table/plain_grid.h"

#include "base/text.h"
#include "table/line_blocks.h"

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

namespace calibrant {
namespace {

constexpr std::size_t kRunBytes = 64;

/// A bit for each byte of the run that ends a field. Compilers make vector code of this for any processor.
std::uint64_t fieldEndsIn(const char* run, char separator) {
    static_assert(std::endian::native == std::endian::little);
    std::array<std::uint8_t, kRunBytes> isEnd;
    for (std::size_t i = 0; i < kRunBytes; ++i) {
        isEnd[i] = static_cast<std::uint8_t>((run[i] == separator ? 1 : 0) | (run[i] == '\n' ? 1 : 0));
    }
    const auto words = std::bit_cast<std::array<std::uint64_t, kRunBytes / 8>>(isEnd);
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < words.size(); ++i) {
        // The product gathers the low bit of each byte in the top byte.
        bits |= (words[i] * 0x0102040810204080 >> 56U) << (8 * i);
    }
    return bits;
}

/// Where each field starts, and where the one after the last would.
std::span<const std::uint32_t> fieldStarts(std::string_view text, char separator) {
    thread_local std::vector<std::uint32_t> starts;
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
                next[i] = at + 1 + std::countr_zero(bits | std::uint64_t{1} << 63U);
            }
        }
        next = end;
    }
    return {starts.data(), next};
}

} // namespace

bool splitPlainGrid(Batch& batch, char separator, std::span<const std::size_t> slotOfColumn) {
    const std::string_view text = batch.text;
    if (!text.ends_with('\n') || text.find('"') != std::string_view::npos) {
        return false;
    }
    const std::size_t fields = slotOfColumn.size();
    const std::size_t rows = countLineBreaks(text);
    const std::span<const std::uint32_t> starts = fieldStarts(text, separator);
    if (starts.size() != rows * fields + 1) {
        return false;
    }
    std::vector<std::size_t> columnOfSlot(batch.width);
    for (std::size_t column = 0; column < fields; ++column) {
        if (slotOfColumn[column] != kUnselected) {
            columnOfSlot[slotOfColumn[column]] = column;
        }
    }
    batch.cells.resize(rows * batch.width);
    std::string_view* cell = batch.cells.data();
    for (const std::uint32_t* row = starts.data(); row != &starts.back(); row += fields) {
        std::size_t filled = 0;
        for (const std::size_t column : columnOfSlot) {
            *cell = trimmed({text.data() + row[column], row[column + 1] - 1 - row[column]});
            filled |= cell++->size();
        }
        // With as many line ends as rows, this also shows that there is none inside a row.
        if (filled == 0 || text[row[fields] - 1] != '\n') {
            batch.cells.clear();
            return false;
        }
    }
    batch.lines.resize(rows);
    std::iota(batch.lines.begin(), batch.lines.end(), batch.firstLine);
    return true;
}

} // namespace calibrant
