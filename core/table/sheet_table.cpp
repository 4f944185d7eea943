#include "table/sheet_table.h"

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/header.h"
#include "table/limits.h"
#include "table/sheet_reader.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace calibrant {
namespace {

/// In a batch's text, each cell is one of these marks, its text and a NUL, which no cell holds.
constexpr char kTextMark = 't';
constexpr char kNumberMark = 'n';

/// For a preview. Like a spreadsheet's own errors, it is a missing value.
constexpr std::string_view kUncalculated = "#NOT CALCULATED!";

class SheetTable final : public Table {
public:
    SheetTable(std::string bytes, const TableOptions& options, Progress& progress)
        : sha256_(options.hashed ? toHex(sha256(bytes)) : ""), workbook_(std::move(bytes), progress),
          sheet_(options.sheet.empty() ? likeliestSheet(options, progress) : namedSheet(options.sheet)),
          reader_(workbook_, sheet_), progress_(progress), isPreview_(options.anySheet) {
        const std::vector<TextRow> top = reader_.top();
        if (top.empty()) {
            failAsEmpty();
        }
        const HeaderChoice header = findHeader(top, options.expectedNames);
        TextRow names = top[header.row];
        names.resize(std::ranges::max(std::span(top).first(header.row + 1), {}, &TextRow::size).size());
        for (std::size_t row = 0; row <= header.row; ++row) {
            takeRow();
        }
        for (std::size_t column = 0; column < names.size(); ++column) {
            if (const SheetCell* cell = cellAt(column)) {
                names[column] = cell->text;
            }
        }
        setColumns(namesOf(names, header));
    }

    [[nodiscard]] std::vector<std::string> sheets() const override {
        std::vector<std::string> names;
        std::ranges::transform(workbook_.sheets(), std::back_inserter(names), &Workbook::Sheet::name);
        return names;
    }
    [[nodiscard]] std::string sheet() const override { return sheet_.name; }
    std::string finishSha256() override { return sha256_; }

private:
    [[nodiscard]] const Workbook::Sheet& namedSheet(const std::string& name) const {
        const auto found = std::ranges::find(workbook_.sheets(), asciiLower(normalizedName(name)),
                                             [](const auto& sheet) { return asciiLower(normalizedName(sheet.name)); });
        if (found == workbook_.sheets().end()) {
            throw InputError("There is no sheet " + inQuotes(name) + ". The sheets are " + quotedList(sheets()) + ".",
                             "Choose one with --sheet.");
        }
        return *found;
    }

    /// The one sheet that has the expected columns, or else the one that has anything.
    const Workbook::Sheet& likeliestSheet(const TableOptions& options, Progress& progress) const {
        std::vector<std::string> filled;
        std::vector<std::string> fitting;
        for (const Workbook::Sheet& sheet : workbook_.sheets()) {
            progress.throwIfCancelled();
            if (const auto top = sheet.isHidden ? std::vector<TextRow>() : SheetReader(workbook_, sheet).top();
                !top.empty()) {
                filled.push_back(sheet.name);
                if (findHeader(top, options.expectedNames).matches >= 2) {
                    fitting.push_back(sheet.name);
                }
            }
        }
        const std::vector<std::string>& candidates = fitting.empty() ? filled : fitting;
        if (candidates.size() > 1 && !options.anySheet) {
            throw InputError("More than one sheet could hold the rows: " + quotedList(candidates) + ".",
                             "Choose one with --sheet.");
        }
        return candidates.empty() ? workbook_.sheets()[0] : namedSheet(candidates[0]);
    }

    /// Moves to the next row, and gives the first column that it has filled.
    std::size_t takeRow() {
        std::deque<SheetRow>& rows = reader_.rows(0);
        line_ = rows.front().line;
        std::size_t first = SIZE_MAX;
        for (SheetCell& cell : rows.front().cells) {
            const std::size_t column = cell.column;
            first = std::min(first, column);
            lastFilled_.resize(std::max(lastFilled_.size(), column + 1));
            lastFilled_[column] = {line_, std::move(cell)};
        }
        rows.pop_front();
        return first;
    }

    /// It takes a reading of its own, which few sheets need.
    const SheetSurvey& survey() {
        if (!survey_) {
            survey_ = SheetReader(workbook_, sheet_).survey(progress_);
        }
        return *survey_;
    }

    bool hasMergedCells() {
        if (!hasMergedCells_) {
            hasMergedCells_ = XmlPart(workbook_.archive(), sheet_.part, {}).mentions("mergeCell", progress_);
        }
        return *hasMergedCells_;
    }

    /// In the current row, or null for a blank. A merged cell stands in each of its rows, in its first column.
    const SheetCell* cellAt(std::size_t column) {
        if (column >= lastFilled_.size() || !lastFilled_[column]) {
            return nullptr;
        }
        const auto& [line, cell] = *lastFilled_[column];
        if (line == line_) {
            return &cell;
        }
        if (!hasMergedCells()) {
            return nullptr;
        }
        const auto merged = survey().mergedDownTo.find({column, line});
        return merged != survey().mergedDownTo.end() && line_ <= merged->second ? &cell : nullptr;
    }

    bool isUncalculated(const SheetCell& cell) {
        return cell.source == SheetCell::Source::BareFormula ||
               (cell.source == SheetCell::Source::ZeroFormula && workbook_.awaitsCalculation() &&
                !survey().calculated.contains(cell.column));
    }

    /// A formula without its value is a fault whatever its column is used for. A preview shows it instead.
    void appendRow(Batch& batch, std::span<const std::size_t> columnOfSlot) {
        const std::size_t start = batch.text.size();
        batch.firstLine = line_;
        for (const std::size_t column : columnOfSlot) {
            const SheetCell* cell = cellAt(column);
            if (cell == nullptr) {
                batch.text += kTextMark;
            } else if (!isUncalculated(*cell)) {
                (batch.text += cell->isNumber ? kNumberMark : kTextMark) += cell->text;
            } else if (isPreview_) {
                (batch.text += kTextMark) += kUncalculated;
            } else {
                batch.faults.push_back({line_,
                                        "The column " + inQuotes(columns()[column]) +
                                            " holds a formula saved without its value. Open the workbook in a "
                                            "spreadsheet, recalculate it and save it again",
                                        false, true});
                batch.text.resize(start);
                return;
            }
            batch.text += '\0';
        }
        batch.lines.push_back(line_);
    }

    bool fetch(Batch& batch) override {
        const std::size_t rows = reader_.rows(2'000).size();
        const std::vector<std::size_t> columnOfSlot = columnsOfSlots(slotOfColumn(), batch.width);
        for (std::size_t row = 0; row < rows; ++row) {
            if (takeRow() < columns().size()) {
                appendRow(batch, columnOfSlot);
            }
        }
        // Then it is the workbook that was never calculated, and no row is to blame.
        if (batch.faults.size() > batch.rows() && !hasFetched_) {
            throw InputError("Line " + std::to_string(batch.faults[0].line) + ": " + batch.faults[0].text + '.');
        }
        hasFetched_ = true;
        return rows > 0;
    }
    void split(Batch& batch) const override {
        batch.cells = calibrant::split(batch.text, '\0');
        batch.cells.pop_back();
        for (std::string_view& cell : batch.cells) {
            cell = cell[0] == kNumberMark ? batch.keepTyped(cell.substr(1)) : cell.substr(1);
        }
    }
    [[nodiscard]] double fractionRead() const override { return reader_.fractionRead(); }

    std::string sha256_;
    Workbook workbook_;
    const Workbook::Sheet& sheet_;
    SheetReader reader_;
    Progress& progress_;
    bool isPreview_;
    bool hasFetched_ = false;
    std::uint64_t line_ = 0;
    /// For each column, the last cell that was filled, and its line.
    std::vector<std::optional<std::pair<std::uint64_t, SheetCell>>> lastFilled_;
    std::optional<bool> hasMergedCells_;
    std::optional<SheetSurvey> survey_;
};

} // namespace

std::unique_ptr<Table> openSheet(FileSource& file, const TableOptions& options, Progress& progress) {
    std::string bytes;
    while (file.appendTo(bytes, std::size_t{1} << 20U)) {
        progress.report("Opening the workbook", 0);
        if (std::max<std::uint64_t>(file.size(), bytes.size()) > kMaxWorkbookBytes) {
            throw InputError("The workbook is larger than the limit of " + std::to_string(kMaxWorkbookBytes >> 20U) +
                             " MiB. Save the sheet as CSV.");
        }
    }
    return std::make_unique<SheetTable>(std::move(bytes), options, progress);
}

} // namespace calibrant
