#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace calibrant {

/// The decimal marks that a file has been seen to use in cells that leave no doubt.
struct DecimalMarks {
    bool point = false;
    bool comma = false;
    bool operator==(const DecimalMarks&) const = default;
};

/// Reads finite numbers as spreadsheets write them: 0.35, 0,35, 35%, 3.5e-1 and 1,234.5. Whether 1,234 has a decimal
/// mark or a thousands mark is settled by the rest of the file; where that cannot settle it, it is not read.
class NumberReader {
public:
    /// A cell that lies within `typed` was stored as a number. It is not read by the marks, and shows nothing of them.
    explicit NumberReader(DecimalMarks known = {}, std::string_view typed = {}) : known_(known), typed_(typed) {}

    /// A percentage is divided by 100 in decimal, so that 0.7% is exactly 0.007.
    std::optional<double> read(std::string_view cell, bool isPercent = false) {
        const double value = valueOf(cell, isPercent);
        return std::isnan(value) ? std::nullopt : std::optional(value);
    }

    [[nodiscard]] DecimalMarks seen() const { return seen_; }

    /// Whether the cell is a number but for the doubt over its mark.
    static bool isAmbiguous(std::string_view cell);

private:
    /// NaN for no number: an optional would come back through memory, and stall each row.
    double valueOf(std::string_view cell, bool isPercent);
    std::optional<double> readSpelled(std::string_view cell, bool isPercent);

    DecimalMarks known_;
    DecimalMarks seen_;
    std::string_view typed_;
};

/// In lower case. A spreadsheet's other errors, such as #DIV/0! and #NAME?, are missing too.
inline constexpr std::array<std::string_view, 11> kMissingSpellings{"",     "na",  "n/a", "#n/a", "nan", "null",
                                                                    "<na>", "nat", "\\n", "-",    "?"};

/// Blank, NA, NaN, null, #N/A and the like.
bool isMissing(std::string_view cell);

/// The number in `$1,200.50`, `1.200,50 €` or `USD 12`. Any other cell is left as it is.
std::string_view withoutCurrency(std::string_view cell);

/// One spelling for one label: Yes is yes, and 1.0 is 1.
std::string labelKey(std::string_view cell);

/// Unicode form C without surrounding spaces, so that names which look the same are the same.
std::string normalizedName(std::string_view name);

/// What column names are compared by: without case, and with spaces, hyphens and points as underscores.
std::string columnKey(std::string_view name);

} // namespace calibrant
