#pragma once

#include "policy/terms.h"

namespace calibrant {

/// The table to edit. Throws InputError, which refuses the edit, if the terms have none.
CostTable& costsToEdit(Terms& terms);

// Edits of the cost table that keep the rest of the terms in step with it.

/// With a `group`, only that member's cost changes. Otherwise the actions are put back in order if need be.
void setCost(Terms& terms, std::size_t action, double Price::* outcome, double cost,
             const std::optional<std::string>& group = {});
void renameAction(Terms& terms, std::size_t action, const std::string& name);
/// One that costs the same whatever happens, such as abstaining, priced so that it pays somewhere.
void addAction(Terms& terms);
void removeAction(Terms& terms, std::size_t action);

struct StartingPoint {
    std::string name;
    CostTable costs;
};
/// Illustrative tables. None is advice for any real case.
std::vector<StartingPoint> startingPoints();

} // namespace calibrant
