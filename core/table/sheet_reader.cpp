#include "table/sheet_reader.h"

#include "base/error.h"
#include "base/text.h"
#include "table/byte_source.h"
#include "table/cells.h"
#include "table/limits.h"

#include <algorithm>
#include <utility>

namespace calibrant {
namespace {

/// 3 for C2, and 0 where there are no letters.
std::size_t columnOfPlace(std::string_view place) {
    std::size_t number = 0;
    for (const char letter : place.substr(0, 4)) {
        number = letter >= 'A' && letter <= 'Z' ? number * 26 + (letter - 'A' + 1) : number;
    }
    return number;
}

std::uint64_t lineOfPlace(std::string_view place) {
    return indexIn(place.substr(std::min(place.find_first_of("0123456789"), place.size())));
}

} // namespace

SheetReader::SheetReader(const Workbook& workbook, const Workbook::Sheet& sheet)
    : workbook_(workbook), part_(workbook.archive(), sheet.part,
                                 {[this](const XmlElement& element) { start(element); },
                                  [this](std::string_view name, std::string_view text) { end(name, text); }}) {}

std::deque<SheetRow>& SheetReader::rows(std::size_t count) {
    while (rows_.size() < count && part_.parseMore()) {
    }
    return rows_;
}

std::vector<TextRow> SheetReader::top() {
    std::vector<TextRow> dense;
    for (const SheetRow& row : rows(kHeaderSearchRows)) {
        if (dense.size() < kHeaderSearchRows) {
            TextRow& cells = dense.emplace_back();
            for (const SheetCell& cell : row.cells) {
                cells.resize(std::max(cells.size(), cell.column + 1));
                cells[cell.column] = cell.text;
            }
        }
    }
    return dense;
}

SheetSurvey SheetReader::survey(Progress& progress) {
    for (; part_.parseMore(); rows_.clear()) {
        progress.throwIfCancelled();
    }
    return std::move(survey_);
}

void SheetReader::start(const XmlElement& element) {
    if (element.name == "c") {
        const std::size_t number = columnOfPlace(element["r"]);
        column_ = number > 0 ? number : column_ + 1;
        type_ = element["t"];
        style_ = indexIn(element["s"]);
        value_.clear();
        hasValue_ = hasFormula_ = false;
    } else if (element.name == "row") {
        row_ = {std::min(kMaxLines + 1, element["r"].empty() ? row_.line + 1 : indexIn(element["r"])), {}};
        column_ = 0;
        rowBytes_ = 0;
    } else if (element.name == "mergeCell") {
        const std::vector<std::string_view> corners = split(element["ref"], ':');
        if (corners.size() == 2) {
            survey_.mergedDownTo[{columnOfPlace(corners[0]) - 1, lineOfPlace(corners[0])}] = lineOfPlace(corners[1]);
        }
    }
    isPhonetic_ |= element.name == "rPh";
}

void SheetReader::end(std::string_view name, std::string_view text) {
    isPhonetic_ &= name != "rPh";
    hasFormula_ |= name == "f";
    if (name == "v" || (name == "t" && !isPhonetic_)) {
        value_ += text;
        hasValue_ = true;
    } else if (name == "c") {
        endCell();
    } else if (name == "row" && !row_.cells.empty()) {
        rows_.push_back({row_.line, std::exchange(row_.cells, {})});
    }
}

void SheetReader::endCell() {
    SheetCell cell{column_ - 1, workbook_.cellText(type_, style_, value_), isNumberType(type_)};
    // A shared string is stored once and may be used without end.
    rowBytes_ += cell.text.size();
    sheetBytes_ += cell.text.size();
    checkUnpackedSize(sheetBytes_, workbook_.archive().size());
    if (column_ == 0 || column_ > kMaxColumns || row_.cells.size() > kMaxColumns || rowBytes_ > kMaxLineBytes) {
        throw InputError("Row " + std::to_string(row_.line) + " is wider or longer than the limit.");
    }
    if (hasFormula_ && (!hasValue_ || (value_.empty() && type_ != "str"))) {
        cell.source = SheetCell::Source::BareFormula;
    } else if (hasFormula_ && cell.isNumber && NumberReader({}, value_).read(value_) == 0) {
        cell.source = SheetCell::Source::ZeroFormula;
    } else if (hasFormula_ && !value_.empty()) {
        survey_.calculated.insert(cell.column);
    }
    if (const std::string_view bare = trimmed(cell.text); bare.size() < cell.text.size()) {
        cell.text = std::string(bare);
    }
    if (!cell.text.empty() || cell.source == SheetCell::Source::BareFormula) {
        row_.cells.push_back(std::move(cell));
    }
}

} // namespace calibrant
