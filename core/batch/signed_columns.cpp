#include "batch/signed_columns.h"

#include "cohort/case_ids.h"
#include "cohort/columns.h"
#include "table/cells.h"

#include <algorithm>

namespace calibrant {
namespace {

[[noreturn]] void failWithoutColumn(const std::string& role, const std::vector<std::string>& asSigned,
                                    const std::vector<std::string>& columns) {
    const bool isOwn = !asSigned.empty() && !asSigned[0].empty() && asSigned != std::vector{role};
    throw InputError("There is no column " + inQuotes(role) +
                         (isOwn ? ", nor " + quotedList(asSigned) + " as in the signed cohort" : "") +
                         ". The columns are " + quotedList(columns) + ". Rename the one that is meant.",
                     "Or name it with --" + role + '.');
}

} // namespace

bool hasColumnNamed(const std::vector<std::string>& columns, const std::string& name) {
    return !name.empty() && std::ranges::count(columns, columnKey(name), columnKey) > 0;
}

std::vector<std::vector<std::string>> keysOf(const std::vector<std::string>& columns,
                                             const std::vector<std::string>& named, const ImportSettings& asSigned) {
    if (!named.empty()) {
        return {named};
    }
    std::vector<std::string> own = asSigned.id;
    std::erase(own, kNoId);
    std::vector<std::vector<std::string>> keys;
    if (!own.empty() && std::ranges::all_of(own, std::bind_front(hasColumnNamed, std::cref(columns)))) {
        keys.push_back(own);
    }
    if (hasColumnNamed(columns, "id") && !(own.size() == 1 && columnKey(own[0]) == "id")) {
        keys.push_back({"id"});
    }
    if (keys.empty()) {
        failWithoutColumn("id", own, columns);
    }
    return keys;
}

std::string columnFor(const std::string& role, const std::vector<std::string>& columns, const std::string& named,
                      const std::string& asSigned) {
    if (!named.empty()) {
        return named;
    }
    if (hasColumnNamed(columns, asSigned)) {
        return asSigned;
    }
    if (!hasColumnNamed(columns, role)) {
        failWithoutColumn(role, {asSigned}, columns);
    }
    return role;
}

std::string encodingFor(const TableOptions& file, const ImportSettings& asSigned, Progress& progress) {
    if (!file.encoding.empty() || asSigned.encoding.empty()) {
        return file.encoding;
    }
    try {
        const std::unique_ptr<Table> table = openTable(file, progress);
        table->select(std::array{std::size_t{0}});
        table->scan(progress, [](const Batch& /*batch*/) { return [] {}; });
        return {};
    } catch (const InputError&) {
        return asSigned.encoding;
    }
}

std::size_t ColumnSlots::slotFor(const std::string& name) {
    const std::size_t column = columnIndex(table_.columns(), name);
    if (std::ranges::count(selected_, column) == 0) {
        selected_.push_back(column);
    }
    return std::ranges::find(selected_, column) - selected_.begin();
}

std::vector<std::size_t> ColumnSlots::slotsFor(const std::vector<std::string>& names) {
    std::vector<std::size_t> slots;
    std::ranges::transform(names, std::back_inserter(slots), std::bind_front(&ColumnSlots::slotFor, this));
    return slots;
}

std::string_view KeyReader::idIn(std::span<const std::string_view> cells) {
    std::ranges::transform(slots_, parts_.begin(), [&](std::size_t slot) { return cells[slot]; });
    return caseIdOf(parts_, buffer_);
}

} // namespace calibrant
