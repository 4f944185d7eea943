#pragma once

#include "policy/import_settings.h"
#include "policy/terms.h"
#include "table/table.h"

namespace calibrant {

struct Cohort;

/// The columns of a query's result. Those from `digits` on are of the whole table, and the same in every row.
namespace reduced {
inline const std::string kScore = "score", kCount = "count", kEvents = "events", kWeight = "weight",
                         kDigits = "score_digits", kGoodRows = "good_rows", kBadRows = "bad_rows",
                         kRepeatedIds = "repeated_ids", kRepeatedEntities = "repeated_entities",
                         kFirstDate = "first_date", kLastDate = "last_date";

/// The column that holds one of the query's filters, counted from 1.
std::string filterColumn(std::size_t number);
} // namespace reduced

bool isQueryResultColumn(const std::string& name);
bool isQueryResult(const std::vector<std::string>& columns);

/// What a query saw of the rows that stayed in the database, and the gates need.
struct QueryResult {
    std::optional<double> repeatedIds;
    std::optional<double> repeatedEntities;
    std::optional<DateRange> dates;
};

/// The roles of a result's columns, which leave nothing to choose.
ImportSettings settingsForQueryResult(ImportSettings settings, const std::vector<std::string>& columns);

/// Gives the cohort what its query found. Throws InputError unless it is the whole result.
void addQueryResult(Cohort& cohort, Table& unread);

} // namespace calibrant
