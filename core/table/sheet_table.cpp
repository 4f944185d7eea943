#include "table/sheet_table.h"

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/header.h"
#include "table/limits.h"
#include "table/workbook.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace calibrant {
namespace {

/// In a batch's text, each cell is one of these marks, its text and a NUL, which no cell holds.
constexpr char kTextMark = 't';
constexpr char kNumberMark = 'n';

struct SheetCell {
    std::size_t column = 0;
    std::string text;
    bool isNumber = false;
};

/// Only the cells that are filled.
struct SheetRow {
    std::uint64_t line = 0;
    std::vector<SheetCell> cells;
};

class SheetReader {
public:
    SheetReader(const Workbook& workbook, const Workbook::Sheet& sheet)
        : workbook_(workbook), name_(sheet.name),
          part_(workbook.archive(), sheet.part,
                {[this](const XmlElement& element) { start(element); },
                 [this](std::string_view name, std::string_view text) { end(name, text); }}) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] double fractionRead() const { return part_.fractionRead(); }

    /// The rows read and not yet taken: at least `count`, unless the sheet ends first.
    std::deque<SheetRow>& rows(std::size_t count) {
        while (rows_.size() < count && part_.parseMore()) {
        }
        return rows_;
    }

    std::vector<TextRow> top() {
        std::vector<TextRow> dense;
        for (const SheetRow& row : rows(kHeaderSearchRows)) {
            if (dense.size() < kHeaderSearchRows) {
                TextRow& cells = dense.emplace_back();
                for (const auto& [column, text, isNumber] : row.cells) {
                    cells.resize(std::max(cells.size(), column + 1));
                    cells[column] = text;
                }
            }
        }
        return dense;
    }

private:
    void start(const XmlElement& element) {
        if (element.name == "c") {
            std::size_t number = 0;
            for (const char letter : element["r"].substr(0, 4)) {
                number = letter >= 'A' && letter <= 'Z' ? number * 26 + (letter - 'A' + 1) : number;
            }
            column_ = number > 0 ? number : column_ + 1;
            type_ = element["t"];
            style_ = indexIn(element["s"]);
            value_.clear();
            hasFormula_ = false;
        } else if (element.name == "row") {
            row_ = {std::min(kMaxLines + 1, element["r"].empty() ? row_.line + 1 : indexIn(element["r"])), {}};
            column_ = 0;
            rowBytes_ = 0;
        }
        isPhonetic_ |= element.name == "rPh";
    }

    void end(std::string_view name, std::string_view text) {
        isPhonetic_ &= name != "rPh";
        hasFormula_ |= name == "f";
        if (name == "v" || (name == "t" && !isPhonetic_)) {
            value_ += text;
        } else if (name == "c") {
            endCell();
        } else if (name == "row" && !row_.cells.empty()) {
            rows_.push_back({row_.line, std::exchange(row_.cells, {})});
        }
    }

    void endCell() {
        const bool isUncomputed = hasFormula_ && value_.empty() && type_ != "str";
        const std::string text =
            isUncomputed ? "(a formula saved without its value)" : workbook_.cellText(type_, style_, value_);
        // A shared string is stored once and may be used without end.
        rowBytes_ += text.size();
        sheetBytes_ += text.size();
        checkUnpackedSize(sheetBytes_, workbook_.archive().size());
        if (column_ == 0 || column_ > kMaxColumns || row_.cells.size() > kMaxColumns || rowBytes_ > kMaxLineBytes) {
            throw InputError("Row " + std::to_string(row_.line) + " is wider or longer than the limit.");
        }
        if (!trimmed(text).empty()) {
            row_.cells.push_back({column_ - 1, std::string(trimmed(text)), type_.empty() || type_ == "n"});
        }
    }

    const Workbook& workbook_;
    std::string name_;
    std::deque<SheetRow> rows_;
    SheetRow row_;
    std::size_t column_ = 0;
    std::size_t rowBytes_ = 0;
    std::uint64_t sheetBytes_ = 0;
    std::string type_;
    std::size_t style_ = 0;
    std::string value_;
    bool hasFormula_ = false;
    bool isPhonetic_ = false;
    XmlPart part_;
};

class SheetTable final : public Table {
public:
    SheetTable(std::string bytes, const TableOptions& options, Progress& progress)
        : sha256_(options.hashed ? toHex(sha256(bytes)) : ""), workbook_(std::move(bytes), progress),
          reader_(workbook_, options.sheet.empty() ? likeliestSheet(options, progress) : namedSheet(options.sheet)) {
        const std::vector<TextRow> top = reader_.top();
        if (top.empty()) {
            failAsEmpty();
        }
        const HeaderChoice header = findHeader(top, options.expectedNames);
        setColumns(namesOf(top[header.row], header));
        std::deque<SheetRow>& rows = reader_.rows(0);
        rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(header.row) + 1);
    }

    [[nodiscard]] std::vector<std::string> sheets() const override {
        std::vector<std::string> names;
        std::ranges::transform(workbook_.sheets(), std::back_inserter(names), &Workbook::Sheet::name);
        return names;
    }
    [[nodiscard]] std::string sheet() const override { return reader_.name(); }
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

    bool fetch(Batch& batch) override {
        std::deque<SheetRow>& rows = reader_.rows(2'000);
        const bool hasRows = !rows.empty();
        std::vector<const SheetCell*> cells;
        for (; !rows.empty(); rows.pop_front()) {
            cells.assign(batch.width, {});
            bool isInTable = false;
            for (const SheetCell& cell : rows.front().cells) {
                const std::size_t column = cell.column;
                isInTable |= column < columns().size();
                if (column < slotOfColumn().size() && slotOfColumn()[column] != kUnselected) {
                    cells[slotOfColumn()[column]] = &cell;
                }
            }
            if (isInTable) {
                batch.firstLine = batch.lines.emplace_back(rows.front().line);
                for (const SheetCell* cell : cells) {
                    batch.text += cell != nullptr && cell->isNumber ? kNumberMark : kTextMark;
                    batch.text.append(cell != nullptr ? std::string_view(cell->text) : "") += '\0';
                }
            }
        }
        return hasRows;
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
    SheetReader reader_;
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
