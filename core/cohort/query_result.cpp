#include "cohort/query_result.h"

#include "base/format.h"
#include "cohort/cohort.h"
#include "cohort/columns.h"

#include <numeric>

namespace calibrant {
namespace {

const std::string kWhatAQueryReads =
    "Outcomes other than 1 and 0, true and false, or yes and no must be named when the query is written, "
    "and dates must be like 2027-01-31 or 2027-01-31T09:30+01:00";

const std::string kFilterPrefix = "query_where_";

bool hasColumn(const std::vector<std::string>& columns, const std::string& name) {
    return std::ranges::count(columns, name, columnKey) > 0;
}

class FirstRow {
public:
    explicit FirstRow(Table& table) : columns_(table.columns()) {
        std::vector<std::size_t> all(columns_.size());
        std::iota(all.begin(), all.end(), 0);
        table.select(all);
        while (table.next(batch_) && batch_.rows() == 0) {
        }
        require(batch_.rows() > 0, "There are no rows under the header. Run the query again, and save all of it.");
    }

    [[nodiscard]] double count(const std::string& name) const {
        const double value = batch_.numberReader({.point = true}).read(cell(name)).value_or(kUndefined);
        require(within(value, 0, 1e15) && value == std::trunc(value), fault(name, "a count"));
        return value;
    }

    [[nodiscard]] std::optional<double> countIfAny(const std::string& name) const {
        return hasColumn(columns_, name) ? std::optional(count(name)) : std::nullopt;
    }

    [[nodiscard]] Day day(const std::string& name, DateOrder order) const {
        const auto value = DateReader(order).read(cell(name));
        require(value.has_value(), fault(name, "a date"));
        return *value;
    }

    [[nodiscard]] std::string_view cell(const std::string& name) const {
        return batch_.row(0)[columnIndex(columns_, name)];
    }

private:
    [[nodiscard]] std::string fault(const std::string& name, const std::string& wanted) const {
        return "Line " + std::to_string(batch_.lines[0]) + ", column " + inQuotes(name) + ": " + inQuotes(cell(name)) +
               " is not " + wanted + ". Save the query's result as it is.";
    }

    const std::vector<std::string>& columns_;
    Batch batch_;
};

} // namespace

std::string reduced::filterColumn(std::size_t number) {
    return kFilterPrefix + std::to_string(number);
}

bool isQueryResultColumn(const std::string& name) {
    using namespace reduced;
    const std::array own{kScore,   kCount,       kEvents,           kWeight,    kDigits,  kGoodRows,
                         kBadRows, kRepeatedIds, kRepeatedEntities, kFirstDate, kLastDate};
    return std::ranges::count(own, columnKey(name)) > 0 || columnKey(name).starts_with(kFilterPrefix);
}

bool isQueryResult(const std::vector<std::string>& columns) {
    return hasColumn(columns, reduced::kDigits) && hasColumn(columns, reduced::kGoodRows);
}

ImportSettings settingsForQueryResult(ImportSettings settings, const std::vector<std::string>& columns) {
    const auto fix = [](std::string& role, const std::string& column) {
        require(role.empty() || columnKey(role) == column,
                "This is a query's result, whose columns have fixed roles, and " + inQuotes(role) +
                    " cannot have this one. Choose the columns when you write the query.");
        role = column;
    };
    fix(settings.score, reduced::kScore);
    fix(settings.count, reduced::kCount);
    fix(settings.events, reduced::kEvents);
    fix(settings.weight, hasColumn(columns, reduced::kWeight) ? reduced::kWeight : "");
    fix(settings.label, "");
    fix(settings.time, "");
    require(
        settings.positive.empty() && settings.negative.empty(),
        "This is a query's result, and the query has already counted the events. Name the labels when you write it.");
    require(settings.where.empty() && !settings.onePerEntity,
            "This is a query's result, whose dates and counts of repeated and bad rows are of all of it, so no row can "
            "be left out. Filter in the query, or query a view of the rows that you want.");
    require(settings.scale == Scale::Probability,
            "This is a query's result, and the query has already made its scores probabilities.");
    // pandas and R add an index with no name.
    const auto group = std::ranges::find_if(
        columns, [](const std::string& name) { return !name.empty() && !isQueryResultColumn(name); });
    if (settings.by.empty() && group != columns.end()) {
        settings.by = *group;
    }
    return settings;
}

void addQueryResult(Cohort& cohort, Table& unread) {
    const double casesRead = cohort.findings.groupedCases;
    const FirstRow row(unread);
    const double good = row.count(reduced::kGoodRows);
    const double bad = row.count(reduced::kBadRows);
    require(good > 0, "The query found no row that can be used, and " + format::counted(bad, "bad row") +
                          ". Check its columns, scale and filters. " + kWhatAQueryReads + '.');
    if (!cohort.findings.badRows.empty()) {
        throw InputError(cohort.findings.describeBadRows() +
                         "\nThis result is cut off or changed. Save all of it again, as it is.");
    }
    if (casesRead != good) {
        throw InputError(
            "The query counted " + format::counted(good, "row") + ", and this result holds " +
            format::amount(casesRead) +
            ". It is cut off, changed, or mixed with another. Save all of it again, with no limit on rows.");
    }
    if (bad > 0) {
        cohort.findings.badRows.push_back(
            {"",
             "was left out by the query",
             static_cast<std::uint64_t>(bad),
             {{0, "In the table that was queried, a row has a score, outcome, id, weight or date that is missing or "
                  "out of range. " +
                      kWhatAQueryReads}}});
    }
    ImportSettings& settings = cohort.source.settings;
    settings.scoreDigits = static_cast<std::int64_t>(row.count(reduced::kDigits));
    require(settings.scoreDigits >= 1 && settings.scoreDigits <= 17,
            "The column score_digits is not from 1 to 17. Save the query's result as it is.");
    settings.queryWhere.clear();
    for (std::size_t number = 1; hasColumn(cohort.columns, reduced::filterColumn(number)); ++number) {
        settings.queryWhere.emplace_back(row.cell(reduced::filterColumn(number)));
    }
    cohort.queryResult = {row.countIfAny(reduced::kRepeatedIds), row.countIfAny(reduced::kRepeatedEntities), {}};
    if (hasColumn(cohort.columns, reduced::kFirstDate)) {
        cohort.queryResult->dates = {row.day(reduced::kFirstDate, settings.dateOrder),
                                     row.day(reduced::kLastDate, settings.dateOrder)};
    }
}

} // namespace calibrant
