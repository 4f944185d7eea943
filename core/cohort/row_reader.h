#pragma once

#include "cohort/cohort.h"
#include "cohort/row_filter.h"
#include "cohort/row_layout.h"
#include "table/table.h"

namespace calibrant {

struct BatchRows {
    /// Its groups are indices into this batch's own groupNames.
    RowChunk chunk;
    std::vector<std::string> groupNames;
    Findings findings;
};

BatchRows readRows(const Batch& batch, const RowLayout& layout, const Conventions& conventions);

/// Numbers the names of groups as they come, up to the limit.
class GroupNames {
public:
    explicit GroupNames(std::string column) : column_(std::move(column)) {}

    std::uint16_t codeOf(const std::string& name);
    std::vector<std::uint16_t> codesOf(const std::vector<std::string>& names);
    [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

private:
    std::string column_;
    std::vector<std::string> names_;
    std::map<std::string, std::uint16_t> codes_;
};

} // namespace calibrant
