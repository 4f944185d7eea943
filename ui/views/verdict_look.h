#pragma once

#include "insight/group_findings.h"
#include "widgets/text_table.h"

namespace calibrant {

Tone toneOf(Verdict verdict);

/// With its sign, such as "✓ Qualified".
QString headlineOf(Verdict verdict);

/// In a few words, with the findings in its tooltip.
Cell verdictCell(const Qualification& qualification);
Cell verdictCell(const GroupFinding& group);

} // namespace calibrant
