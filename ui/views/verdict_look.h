#pragma once

#include "policy/gates.h"
#include "widgets/text_table.h"

namespace calibrant {

/// In a few words, with the findings in its tooltip.
Cell verdictCell(const Qualification& qualification);

} // namespace calibrant
