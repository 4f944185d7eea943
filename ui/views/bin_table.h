#pragma once

#include "widgets/text_table.h"

namespace calibrant {

void displayBins(TextTable& table, const std::vector<Bin>& bins);

} // namespace calibrant
