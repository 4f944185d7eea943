#pragma once

#include "base/json.h"
#include "base/names.h"

#include <cstdint>

namespace calibrant {

enum class Scale : std::uint8_t { Probability, Percent, Logit, Raw };
inline constexpr Names<Scale, 4> kScaleNames{{"probability", "percent", "logit", "raw"}};

/// How to read 01/02/2027.
enum class DateOrder : std::uint8_t { Unstated, DayFirst, MonthFirst };
inline constexpr Names<DateOrder, 3> kDateOrderNames{{"auto", "day-first", "month-first"}};

/// The name of an id column that says there is none.
inline constexpr std::string_view kNoId = "none";

/// The name of a weight column that says there is none. It is never stored: a stored import has no weight instead.
inline constexpr std::string_view kNoWeight = "none";

/// How a table becomes a cohort: which column is what, and which rows count. An empty text is not set.
struct ImportSettings {
    std::string score;
    std::string label;
    /// Empty to find it by its name.
    std::vector<std::string> id;
    std::string entity;
    std::string time;
    std::string weight;
    std::string count;
    std::string events;
    std::string by;
    std::string positive;
    std::string negative;
    std::string encoding;
    std::string sheet;
    Scale scale = Scale::Probability;
    DateOrder dateOrder = DateOrder::Unstated;
    std::vector<std::string> where;
    bool skipInvalid = false;
    bool onePerEntity = false;
    /// The score is the probability of no event, or a raw score that falls as the risk rises.
    bool reverse = false;
    /// The significant digits to which a query rounded the scores down, or 0. The file says it, never the user.
    std::int64_t scoreDigits = 0;
    /// The conditions by which a query chose its rows, as `where` writes them. The file says these too.
    std::vector<std::string> queryWhere;

    // These two are never stored, and a cohort's own settings have neither. What was stored must open as it always did.
    /// No one has said whether there are weights, so a column that looks like them is asked about.
    bool asksAboutWeight = false;
    /// The file, groups or filters were chosen just now, so what is doubtful in them is refused, not only stated.
    bool isNew = false;

    bool operator==(const ImportSettings&) const = default;
};

/// A text of ImportSettings under the name that both the study's key and the command line's option have.
struct ImportField {
    std::string_view key;
    std::string ImportSettings::* text;
    std::string_view help;
};

inline constexpr std::array<ImportField, 12> kImportFields{{
    {"score", &ImportSettings::score, "Column of the model's scores"},
    {"label", &ImportSettings::label, "Column of the outcomes"},
    {"entity", &ImportSettings::entity, "Column of the person or account behind a row"},
    {"time", &ImportSettings::time, "Column of dates"},
    {"weight", &ImportSettings::weight, "Column of sampling weights, or none"},
    {"count", &ImportSettings::count, "Grouped rows: column of how many cases a row stands for"},
    {"events", &ImportSettings::events, "Grouped rows: column of how many of them were events"},
    {"by", &ImportSettings::by, "Column of groups to report one by one"},
    {"positive", &ImportSettings::positive, "The label that means \"event\""},
    {"negative", &ImportSettings::negative, "The label that means \"no event\" (default: the commonest other one)"},
    {"encoding", &ImportSettings::encoding,
     "Text encoding, such as windows-1252 (default: UTF-8, or by byte-order mark)"},
    {"sheet", &ImportSettings::sheet, "Sheet of a workbook"},
}};

/// For ImportSettings::reverse: a probability's complement, so that 0.9 gives exactly 0.1, or a raw score's negative. A
/// percentage or a logit must have become a probability first.
double reversedScore(double score, Scale scale);

/// For a second file with the same columns. The sheet, groups and filters belong to the first.
ImportSettings settingsForAnotherFile(ImportSettings settings);

/// The `cohort` object of a study or a contract.
Json cohortJson(const std::string& path, const ImportSettings& settings);
ImportSettings readImportSettings(const JsonField& cohort);

} // namespace calibrant
