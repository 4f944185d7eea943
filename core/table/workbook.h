#pragma once

#include "base/progress.h"
#include "table/xml_part.h"

#include <vector>

namespace calibrant {

/// What the sheets of an .xlsx file share: their list, the strings and the number formats.
class Workbook {
public:
    struct Sheet {
        std::string name;
        std::string part;
        bool isHidden = false;
    };

    Workbook(std::string bytes, Progress& progress);

    [[nodiscard]] const ZipArchive& archive() const { return archive_; }
    [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }

    /// Its writer has asked for every formula to be calculated when it is opened, and so may have calculated none.
    [[nodiscard]] bool awaitsCalculation() const { return awaitsCalculation_; }

    /// A cell as a CSV file would have it, from its `t` and `s` attributes and its value.
    [[nodiscard]] std::string cellText(std::string_view type, std::size_t style, std::string_view value) const;

private:
    enum class Format : std::uint8_t { Plain, Percent, Date };

    static Format formatOf(std::string_view code);
    void readStrings(const std::string& part, Progress& progress);
    void readStyles(const std::string& part, Progress& progress);
    [[nodiscard]] std::string dateText(double serial) const;

    ZipArchive archive_;
    std::vector<Sheet> sheets_;
    std::string strings_;
    std::vector<std::size_t> stringEnds_{0};
    std::vector<Format> formats_;
    bool countsFrom1904_ = false;
    bool awaitsCalculation_ = false;
};

/// Of a cell's `t` attribute.
bool isNumberType(std::string_view type);

/// 0 for anything that is not a whole number.
std::size_t indexIn(std::string_view text);

} // namespace calibrant
