#pragma once

#include "policy/import_settings.h"
#include "sql/dialect.h"

namespace calibrant {

/// With 5, the Brier score of any cohort that has it under 0.25 moves by less than 1e-5.
inline constexpr std::int64_t kDefaultScoreDigits = 5;
inline constexpr std::int64_t kFewestScoreDigits = 2;
inline constexpr std::int64_t kMostScoreDigits = 6;

struct QueryRequest {
    Engine engine = Engine::Postgres;
    std::string table;
    /// An empty score or label is the column of that name.
    ImportSettings settings;
    std::int64_t digits = kDefaultScoreDigits;
};

/// One SELECT that reduces a table to grouped rows, in the form that evidence/reduction.h reads. Throws InputError.
std::string reductionQuery(const QueryRequest& request);

} // namespace calibrant
