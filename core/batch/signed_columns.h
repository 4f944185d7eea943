#pragma once

#include "policy/import_settings.h"
#include "table/table.h"

/// A table of live scores or outcomes is read as the signed cohort was. What the caller names comes first, then what
/// was signed, and then `id`, `score` and `label`, which any table may use.
namespace calibrant {

bool hasColumnNamed(const std::vector<std::string>& columns, const std::string& name);

/// The keys that the table has, in that order of preference. Throws InputError if there is none.
std::vector<std::vector<std::string>> keysOf(const std::vector<std::string>& columns,
                                             const std::vector<std::string>& named, const ImportSettings& asSigned);

/// `role` is "score" or "label". Throws InputError if the table has no such column.
std::string columnFor(const std::string& role, const std::vector<std::string>& columns, const std::string& named,
                      const std::string& asSigned);

/// The signed encoding applies to a text that is not UTF-8, since a service seldom writes as an analyst's spreadsheet
/// did. `file` is read to its end if that has to be found out, so it must be rereadable.
std::string encodingFor(const TableOptions& file, const ImportSettings& asSigned, Progress& progress);

/// Gives each column asked for a place in a batch's row, once.
class ColumnSlots {
public:
    explicit ColumnSlots(Table& table) : table_(table) {}

    std::size_t slotFor(const std::string& name);
    std::vector<std::size_t> slotsFor(const std::vector<std::string>& names);
    void select() { table_.select(selected_); }

private:
    Table& table_;
    std::vector<std::size_t> selected_;
};

/// Spells the id of each row from the cells of its key. One is needed for each thread.
class KeyReader {
public:
    explicit KeyReader(std::span<const std::size_t> slots) : slots_(slots), parts_(slots.size()) {}

    /// It lasts until the next call.
    std::string_view idIn(std::span<const std::string_view> cells);

private:
    std::span<const std::size_t> slots_;
    std::vector<std::string_view> parts_;
    std::string buffer_;
};

} // namespace calibrant
