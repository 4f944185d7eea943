#pragma once

#include "table/header.h"
#include "table/workbook.h"

#include <deque>
#include <set>

namespace calibrant {

struct SheetCell {
    enum class Source : std::uint8_t {
        Value,
        /// A formula that has no value.
        BareFormula,
        /// A formula whose value is 0, which is also what some writers put for want of one.
        ZeroFormula,
    };

    /// From 0.
    std::size_t column = 0;
    std::string text;
    bool isNumber = false;
    Source source = Source::Value;
};

/// Only the cells that are filled.
struct SheetRow {
    std::uint64_t line = 0;
    std::vector<SheetCell> cells;
};

/// What is known only at the end of a sheet.
struct SheetSurvey {
    /// For the column and line at which merged cells start, their last line.
    std::map<std::pair<std::size_t, std::uint64_t>, std::uint64_t> mergedDownTo;
    /// The columns in which some formula has a value other than 0.
    std::set<std::size_t> calculated;
};

/// Parses a sheet's rows as they are asked for.
class SheetReader {
public:
    SheetReader(const Workbook& workbook, const Workbook::Sheet& sheet);

    [[nodiscard]] double fractionRead() const { return part_.fractionRead(); }

    /// The rows read and not yet taken: at least `count`, unless the sheet ends first.
    std::deque<SheetRow>& rows(std::size_t count);

    /// The rows in which to look for the header.
    std::vector<TextRow> top();

    /// Reads to the end, and keeps no rows.
    SheetSurvey survey(Progress& progress);

private:
    void start(const XmlElement& element);
    void end(std::string_view name, std::string_view text);
    void endCell();

    const Workbook& workbook_;
    std::deque<SheetRow> rows_;
    SheetRow row_;
    SheetSurvey survey_;
    /// From 1.
    std::size_t column_ = 0;
    std::size_t rowBytes_ = 0;
    std::uint64_t sheetBytes_ = 0;
    std::string type_;
    std::size_t style_ = 0;
    std::string value_;
    bool hasValue_ = false;
    bool hasFormula_ = false;
    bool isPhonetic_ = false;
    XmlPart part_;
};

} // namespace calibrant
