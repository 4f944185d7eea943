#pragma once

#include "contract/server.h"
#include "support/fixtures.h"

namespace calibrant::test {

/// The same key for the same name, throughout a test program.
const PrivateKey& keyOf(const std::string& name);
Trust trustIn(const std::string& name);

std::string signedBy(const std::vector<std::string>& names, const std::string& payload);

Contract contractOn(const Evidence& evidence, const Terms& terms = signableTerms());
/// Signed by "owner".
std::string textOf(const Contract& contract);
Server serverOf(const Contract& contract);

/// Writes owner.key, controller.key and v1.json to v3.json in `folder`, on the lab cohort. The owner signs all three
/// and the controller only the first. Version 2 raises a false positive from 12 to 45, and version 3 adds a note.
void writeThreeVersions(const std::string& folder);

/// The action's name, or "hold", and then any reason.
std::string outcomeOf(const CaseDecision& decision);

/// The records for a table of scores.
std::string decisionsOn(const Server& server, std::string_view table, bool asCsv = false);

} // namespace calibrant::test
