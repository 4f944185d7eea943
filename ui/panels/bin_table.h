#pragma once

#include "panels/text_table.h"

namespace calibrant {

void displayBins(TextTable& table, const std::vector<Bin>& bins);

} // namespace calibrant
