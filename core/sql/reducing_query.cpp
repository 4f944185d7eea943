#include "sql/reducing_query.h"

#include "base/format.h"
#include "cohort/columns.h"
#include "cohort/labels_and_dates.h"
#include "cohort/query_result.h"
#include "cohort/row_filter.h"
#include "policy/private_filters.h"

namespace calibrant {
namespace {

using Clauses = std::vector<std::string>;

/// Down to here the scale of the grid is a power of ten that a double holds exactly. No resolution is smaller.
constexpr int kDecades = 16;

/// k / scale is the nearest point of the grid, and exactly the double that its digits spell. A score such as 1 - 0.9 is
/// under a bin's edge at 0.1, yet ties with a threshold there; its stand-in does both.
constexpr std::string_view kRoundedDown = R"(CASE WHEN p = 0 THEN 0
              WHEN scale IS NULL THEN POWER(10, FLOOR(LOG10(GREATEST(p, 1e-290))))
              WHEN k / scale <= p THEN k / scale
              WHEN scale <= 1e11 AND k / scale - p <= 1e-12 THEN k / scale - 1e-13
              ELSE (k - 1) / scale END)";

std::string tenToThe(std::int64_t power) {
    return "1e" + std::to_string(power);
}

std::string selecting(const Clauses& columns, const std::string& rest) {
    return "SELECT " + join(columns, ",\n         ") + "\n  " + rest;
}

class QueryWriter {
public:
    explicit QueryWriter(const QueryRequest& request)
        : request_(request), settings_(request.settings), sql_(request.engine) {}

    std::string write() {
        readScore();
        readOutcome();
        readKeys();
        readOthers();
        for (const std::string& condition : settings_.where) {
            addToWhole(sql_.literal(recordedFilter(condition)), reduced::filterColumn(kept_.size()));
            readFilter(RowFilter(condition));
        }
        values_.push_back(join(kept_, "\n           AND ") + " AS kept");

        addStep("cells", selecting(cells_, "FROM " + sql_.table(request_.table)));
        addStep("parsed", selecting(values_, "FROM calibrant_cells"));
        addStep("rows", "SELECT * FROM calibrant_parsed WHERE COALESCE(kept, TRUE)");
        addStep("good", "SELECT * FROM calibrant_rows\n  WHERE " + join(isGood_, "\n    AND "));
        const std::string counted = settings_.weight.empty() ? "calibrant_good" : "calibrant_good WHERE w > 0";
        addStep("counted", selecting({"*", scale() + " AS scale"}, "FROM " + counted));
        addStep("near", "SELECT *, ROUND(p * scale) AS k FROM calibrant_counted");
        addStep("grid", selecting({"*", std::string(kRoundedDown) + " AS score"}, "FROM calibrant_near"));
        Clauses grouped = keys_;
        grouped.insert(grouped.end(),
                       {"COUNT(*) AS cases", "COUNT(CASE WHEN y = " + event_ + " THEN 1 END) AS events"});
        addStep("grouped", selecting(grouped, "FROM calibrant_grid GROUP BY " + join(keys_)));
        addStep("whole", selecting(whole_, "FROM calibrant_counted"));
        return "-- Grouped rows for Calibrant, with scores rounded down to " + std::to_string(request_.digits) +
               " significant digits. Save all of the result.\nWITH " + join(steps_, ",\n") + '\n' +
               selecting(result_, "FROM calibrant_whole LEFT JOIN calibrant_grouped ON TRUE\n");
    }

private:
    void addStep(const std::string& name, const std::string& query) {
        steps_.push_back("calibrant_" + name + " AS (\n  " + query + "\n)");
    }

    std::string cell(const std::string& column, const std::string& alias, bool mayBeTime = false) {
        cells_.push_back(sql_.textOf(column, mayBeTime) + " AS " + alias + "_text");
        return alias + "_text";
    }

    void addToWhole(const std::string& expression, const std::string& name) {
        whole_.push_back(expression + " AS " + name);
        result_.push_back(name);
    }

    void readScore() {
        const std::string text = cell(settings_.score.empty() ? "score" : settings_.score, "p");
        const std::string number = sql_.numberIn(text, settings_.scale == Scale::Percent);
        // PostgreSQL fails on an exponential that overflows, and its GREATEST skips a NULL.
        values_.push_back((settings_.scale == Scale::Logit
                               ? "CASE WHEN " + number + " IS NOT NULL THEN 1 / (1 + EXP(-LEAST(GREATEST(" + number +
                                     ", -700), 700))) END"
                               : number) +
                          " AS p");
        isGood_.emplace_back("p BETWEEN 0 AND 1");
        result_ = {reduced::kScore, "cases AS " + sql_.name(reduced::kCount), reduced::kEvents};
    }

    /// As labelKey() has it, but for true and yes, which are 1, and false and no, which are 0.
    [[nodiscard]] std::string keyOfLabel(const std::string& label) const {
        const std::string key = labelKey(label);
        const auto plain = key == "-1" ? std::nullopt : plainOutcome(key);
        return plain ? (*plain ? "'1'" : "'0'")
                     : "LOWER(" + sql_.literal(NumberReader().read(key) ? key : normalizedName(label)) + ')';
    }

    void readOutcome() {
        const std::string text = cell(settings_.label.empty() ? "label" : settings_.label, "y");
        Clauses numbers{"1", "0", "-1"};
        for (const std::string& label : {settings_.positive, settings_.negative}) {
            if (NumberReader().read(label) && std::ranges::count(numbers, labelKey(label)) == 0) {
                numbers.push_back(labelKey(label));
            }
        }
        std::string key =
            "CASE WHEN LOWER(" + text + ") IN ('1', 'true', 't', 'yes') THEN '1'\n              WHEN LOWER(" + text +
            ") IN ('0', 'false', 'f', 'no') THEN '0'\n              ELSE CASE (" + sql_.numberIn(text) + ')';
        for (const std::string& number : numbers) {
            key.append("\n                WHEN ").append(number).append(" THEN '").append(number) += '\'';
        }
        values_.push_back(key + " ELSE LOWER(" + text + ") END END AS y");

        event_ = keyOfLabel(settings_.positive.empty() ? "1" : settings_.positive);
        const std::string candidates =
            settings_.positive.empty() ? "y IN ('0', '-1')" : "y <> " + event_ + " AND NOT " + sql_.isMissing("y");
        const std::string noEvent = settings_.negative.empty() ? "(SELECT y FROM calibrant_rows WHERE " + candidates +
                                                                     " GROUP BY y ORDER BY COUNT(*) DESC, y LIMIT 1)"
                                                               : keyOfLabel(settings_.negative);
        require(noEvent != event_, "One label cannot mean both event and no event.");
        isGood_.push_back("(y = " + event_ + " OR y = " + noEvent + ')');
    }

    void addKey(const Clauses& columns, const std::string& alias, const std::string& name) {
        Clauses parts;
        for (const std::string& column : columns) {
            parts.push_back(values_.emplace_back(cell(column, alias + std::to_string(parts.size() + 1))));
        }
        isGood_.push_back('(' + join(parts, " <> '' OR ") + " <> '')");
        repeats_.emplace_back("COUNT(*) - (SELECT COUNT(*) FROM (SELECT DISTINCT " + join(parts) +
                                  " FROM calibrant_counted) AS once)",
                              name);
    }

    void readKeys() {
        if (!settings_.id.empty() && settings_.id[0] != kNoId) {
            addKey(settings_.id, "id", reduced::kRepeatedIds);
        }
        if (!settings_.entity.empty()) {
            addKey({settings_.entity}, "entity", reduced::kRepeatedEntities);
        }
    }

    void readOthers() {
        if (!settings_.weight.empty()) {
            values_.push_back(sql_.numberIn(cell(settings_.weight, "w")) + " AS w");
            isGood_.emplace_back("(w = 0 OR w BETWEEN 1e-100 AND 1e100)");
            keys_.emplace_back("w");
            result_.push_back("w AS " + reduced::kWeight);
        }
        if (!settings_.by.empty()) {
            require(!isQueryResultColumn(settings_.by),
                    "The result has a column " + inQuotes(settings_.by) + " of its own. Rename the group's in a view.");
            keys_.push_back(values_.emplace_back(cell(settings_.by, "g")));
            result_.push_back(keys_.back() + " AS " + sql_.name(settings_.by));
        }
        addToWhole(std::to_string(request_.digits), reduced::kDigits);
        addToWhole("COUNT(*)", reduced::kGoodRows);
        addToWhole("(SELECT COUNT(*) FROM calibrant_rows) - (SELECT COUNT(*) FROM calibrant_good)", reduced::kBadRows);
        for (const auto& [expression, name] : repeats_) {
            addToWhole(expression, name);
        }
        if (!settings_.time.empty()) {
            values_.push_back(sql_.dayIn(cell(settings_.time, "d", true)) + " AS d");
            isGood_.emplace_back("d IS NOT NULL");
            addToWhole("MIN(d)", reduced::kFirstDate);
            addToWhole("MAX(d)", reduced::kLastDate);
        }
    }

    /// The result and its contract go to people who may not see the rows, so they name no case and no person.
    [[nodiscard]] std::string recordedFilter(const std::string& condition) const {
        return isPrivateFilter(condition, settings_) ? withValueWithheld(condition) : std::string(trimmed(condition));
    }

    /// As RowFilter::keeps() has it: NULL for a cell that cannot be ranked, which makes a bad row. So does a number or
    /// date that a file's reader might understand and the query does not, or the two would keep other rows.
    void readFilter(const RowFilter& filter) {
        const std::string text =
            cell(filter.column(), "filter" + std::to_string(kept_.size()), filter.day().has_value());
        const FilterSign comparison = filter.comparison();
        const bool ranks = filter.ranks();
        const std::string sign = ' ' + (comparison == FilterSign::NotEqual ? "<>" : kComparisonNames(comparison)) + ' ';
        std::string test = "LOWER(" + text + ')';
        test = (ranks ? sql_.inByteOrder(test) : test) + sign + "LOWER(" + sql_.literal(filter.value()) + ')';
        std::string otherSpelling;
        if (const auto number = filter.number(); number && (ranks || std::abs(*number) < 0x1p53)) {
            test = sql_.numberIn(text) + sign + sql_.asDouble('\'' + format::exact(*number) + '\'');
            otherSpelling = "^[+-]?[0-9.,]*(,[0-9][0-9.]*|[0-9] ?%)$";
        } else if (const auto truth = filter.truth()) {
            test = "LOWER(" + text + (comparison == FilterSign::Equal ? ") IN " : ") NOT IN ") +
                   (*truth ? "('true', 't')" : "('false', 'f')");
        } else if (const auto day = filter.day()) {
            test = sql_.dayIn(text) + sign + sql_.literal(toText(*day));
            otherSpelling = "[0-9].*[0-9].*[0-9]";
        } else if (ranks) {
            test = "CASE WHEN NOT " + sql_.isMissing(text) + " THEN " + test + " END";
        }
        if (!ranks && !otherSpelling.empty()) {
            test = "COALESCE(" + test + ", CASE WHEN NOT (" + sql_.matches(text, otherSpelling) + ") THEN " +
                   (comparison == FilterSign::Equal ? "FALSE" : "TRUE") + " END)";
        }
        kept_.push_back(test);
    }

    /// By comparisons, since a logarithm rounds the wrong way just under a power of ten.
    [[nodiscard]] std::string scale() const {
        std::string ladder = "CASE";
        for (int decade = 1; decade <= kDecades; ++decade) {
            ladder += (decade % 4 == 1 ? "\n           WHEN p >= " : " WHEN p >= ") + tenToThe(-decade) + " THEN " +
                      tenToThe(request_.digits - 1 + decade);
        }
        return sql_.asDouble(ladder + " END");
    }

    const QueryRequest& request_;
    const ImportSettings& settings_;
    SqlDialect sql_;
    std::string event_;
    Clauses cells_;
    Clauses values_;
    Clauses kept_{"TRUE"};
    Clauses isGood_{"kept"};
    Clauses keys_{"score"};
    std::vector<std::pair<std::string, std::string>> repeats_;
    Clauses whole_;
    Clauses result_;
    Clauses steps_;
};

} // namespace

std::string reductionQuery(const QueryRequest& request) {
    require(request.digits >= kFewestScoreDigits && request.digits <= kMostScoreDigits,
            "Scores keep from " + std::to_string(kFewestScoreDigits) + " to " + std::to_string(kMostScoreDigits) +
                " significant digits.");
    require(request.settings.scale != Scale::Raw,
            "Raw scores have no bounds, and so no grid. Bring them between 0 and 1 in a view.");
    require(request.settings.negative.empty() || !request.settings.positive.empty(),
            "Name the label that means \"event\" too.");
    return QueryWriter(request).write();
}

} // namespace calibrant
