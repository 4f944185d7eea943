#include "table/header.h"

#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"

#include <algorithm>
#include <set>

namespace calibrant {
namespace {

bool isNumber(const std::string& cell) {
    return NumberReader({.comma = true}).read(cell).has_value();
}

std::size_t filledCells(const TextRow& row) {
    return row.size() - std::ranges::count(row, "");
}

/// With no known name to go by: the last of the rows with the most text, before the numbers begin in earnest.
std::size_t wordiestRow(const std::vector<TextRow>& rows) {
    std::size_t best = 0;
    std::size_t mostWords = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto numbers = static_cast<std::size_t>(std::ranges::count_if(rows[i], isNumber));
        const std::size_t words = filledCells(rows[i]) - numbers;
        if (numbers > 0 && mostWords >= 2 && 2 * mostWords > filledCells(rows.back())) {
            break;
        }
        if (words > mostWords || (words == mostWords && numbers == 0)) {
            best = i;
            mostWords = words;
        }
    }
    return best;
}

} // namespace

HeaderChoice findHeader(const std::vector<TextRow>& rows, const std::vector<std::string>& expectedNames) {
    std::set<std::string> expected;
    std::ranges::transform(expectedNames, std::inserter(expected, expected.end()), columnKey);
    HeaderChoice best;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::set<std::string> found;
        for (const std::string& cell : rows[i]) {
            if (const std::string key = columnKey(cell); expected.contains(key)) {
                found.insert(key);
            }
        }
        if (found.size() > best.matches) {
            best = {i, found.size()};
        }
    }
    // One match can be chance: a title, or a cell that says "event".
    return best.matches >= 2 ? best : HeaderChoice{wordiestRow(rows), best.matches};
}

TextRow namesOf(TextRow header, const HeaderChoice& choice) {
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(header, isNumber));
    if (choice.matches == 0 && numbers > 0 && 2 * numbers >= filledCells(header)) {
        throw InputError("The first row holds data, not names: " + quotedList(header) +
                         ". Add a header row, such as id,score,label.");
    }
    while (!header.empty() && header.back().empty()) {
        header.pop_back();
    }
    return header;
}

void failAsEmpty() {
    throw InputError("The file is empty. A cohort needs a header row, and a score and an outcome for each case.");
}

} // namespace calibrant
