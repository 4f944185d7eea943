#include "table/partition_cells.h"

#include "base/error.h"
#include "base/text.h"
#include "table/line_blocks.h"

#include <charconv>

namespace calibrant {

PartitionCells partitionOf(const std::string& part) {
    PartitionCells partition;
    for (const std::string_view step : split(std::string_view(part).substr(0, part.rfind('/') + 1), '/')) {
        if (const std::size_t sign = step.find('='); sign != std::string_view::npos) {
            require(isUtf8(withoutPercentEscapes(step)),
                    "The name of the folder " + inQuotes(step) + " is not UTF-8 text. Rename it.");
            const std::string value = withoutPercentEscapes(step.substr(sign + 1));
            partition[withoutPercentEscapes(step.substr(0, sign))] = value == "__HIVE_DEFAULT_PARTITION__" ? "" : value;
        }
    }
    return partition;
}

std::string withoutPercentEscapes(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned byte = 0;
        const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                              std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2 &&
                              byte != 0;
        plain += isEscape ? static_cast<char>(byte) : text[i];
        i += isEscape ? 2 : 0;
    }
    return plain;
}

} // namespace calibrant
