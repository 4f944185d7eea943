#pragma once

#include "cohort/columns.h"
#include "cohort/preview.h"

// The one rule by which a column gets a role that the user has not given it: it has a usual name for the role, its
// values fit, and no other column could fill it. Anything else is asked. A column that the user names is obeyed.
namespace calibrant {

struct ColumnQuestion {
    Role role;
    InputError error;
    /// It says what is amiss with a column, where another question only asks which.
    bool isAboutValues = true;
};

struct Proposal {
    /// With the columns that are settled, and for a role in question the likeliest column, if there is one.
    ImportSettings settings;
    std::vector<ColumnQuestion> questions;
};

/// Applies the rule to the roles that `settings` leaves open. `sample` must come from sampleOf(), since the first rows
/// of a sorted file mislead.
Proposal chooseColumns(const Preview& sample, ImportSettings settings);

/// Whether the rule has any role to fill, once the columns that are not there are forgotten.
bool leavesRolesOpen(const ImportSettings& settings, const std::vector<std::string>& columns);

/// Whether the score and the outcome are each either named, or the only column with a usual name.
bool hasOneNameForEachRole(const ImportSettings& settings, const std::vector<std::string>& columns);

/// Whether the header alone leaves one column for each open role and no rival, so that only mayBeMistaken() is left
/// to ask of their values.
bool namesSettleRoles(const ImportSettings& settings, const std::vector<std::string>& columns);

/// For a form: chooseColumns(), with absent columns forgotten, and the sheet, id and dates filled in too.
Proposal proposeSettings(const Preview& sample, ImportSettings settings);

/// How to try a new file without showing a form; readCohort() applies the rule. Nothing if a form is sure to be needed.
std::optional<ImportSettings> obviousSettings(const Preview& top);

} // namespace calibrant
