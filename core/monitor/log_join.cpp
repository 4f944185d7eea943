#include "monitor/log_join.h"

#include "base/csv_writer.h"
#include "base/error.h"
#include "base/text.h"
#include "table/cells.h"

namespace calibrant {

void failAtCell(std::uint64_t line, const std::string& column, std::string_view cell, const std::string& fault,
                const std::string& hint) {
    throw InputError(
        "Line " + std::to_string(line) + ", column " + inQuotes(column) + ": " + inQuotes(cell) + ' ' + fault, hint);
}

bool requireWhole(const Batch& batch) {
    for (const Batch::Fault& fault : batch.faults) {
        if (!fault.isUnterminatedLastLine) {
            throw InputError("Line " + std::to_string(fault.line) + ": " + fault.text + '.');
        }
    }
    return !batch.faults.empty();
}

std::uint8_t actionNamed(const Contract& contract, std::string_view cell, std::uint64_t line) {
    std::vector<std::string> names;
    const std::vector<Action>& actions = contract.terms.costs.actions;
    if (const auto exact = std::ranges::find(actions, withoutFormulaGuard(cell), &Action::name);
        exact != actions.end()) {
        return static_cast<std::uint8_t>(exact - actions.begin());
    }
    for (const Action& action : actions) {
        if (cell != "hold" && columnKey(action.name) == columnKey(cell)) {
            return static_cast<std::uint8_t>(names.size());
        }
        names.push_back(action.name);
    }
    if (asciiLower(cell) != "hold") {
        failAtCell(line, "action", cell, "has no price in the contract, whose actions are " + quotedList(names) + '.');
    }
    return LiveCase::kHold;
}

} // namespace calibrant
