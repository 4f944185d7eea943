#pragma once

#include "document/study_document.h"
#include "widgets/data_table.h"

namespace calibrant {

/// Rows of the cohort. A cell is made only when it is shown, so millions cost nothing.
class RowTable : public DataTable {
public:
    RowTable();
    void display(EvidencePtr evidence, std::shared_ptr<const RowList> list);
};

} // namespace calibrant
