#include "sql/dialect.h"

#include "base/digest.h"
#include "table/cells.h"

#include <QRegularExpression>

namespace calibrant {
namespace {

void requirePrintable(std::string_view text) {
    require(printable(text) == text, inQuotes(text) + " has a control character, and cannot go in a query.");
}

std::string doubling(std::string_view text, char mark) {
    std::string quoted(1, mark);
    for (const char c : text) {
        quoted.append(c == mark ? 2 : 1, c);
    }
    return quoted + mark;
}

} // namespace

std::string SqlDialect::name(std::string_view text) const {
    requirePrintable(text);
    require(!text.empty(), "A name in the query is empty.");
    // Spark fills in ${…} before it parses, and a name has no escape for it.
    require(engine_ != Engine::Spark || text.find("${") == std::string_view::npos,
            "Spark would take the ${ in " + inQuotes(text) + " for a variable. Rename it in a view.");
    return doubling(text, engine_ == Engine::Spark ? '`' : '"');
}

std::string SqlDialect::table(std::string_view path) const {
    static const QRegularExpression part(R"re(\G(?:(["`])((?:(?!\1).|\1\1)+)\1|([^.]+))(?:\.(?=.)|$))re");
    const QString whole = QString::fromUtf8(path.data(), std::ssize(path)).trimmed();
    std::vector<std::string> parts;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : part.globalMatch(whole)) {
        const QString mark = match.captured(1);
        parts.push_back(
            name((mark.isEmpty() ? match.captured(3) : match.captured(2).replace(mark + mark, mark)).toStdString()));
        end = match.capturedEnd();
    }
    require(!parts.empty() && end == whole.size(),
            "A table is named like scores or risk.scores, not " + inQuotes(path) + ".");
    return join(parts, ".");
}

std::string SqlDialect::literal(std::string_view text) const {
    requirePrintable(text);
    if (engine_ == Engine::DuckDb || (engine_ == Engine::Postgres && text.find('\\') == std::string_view::npos)) {
        return doubling(text, '\'');
    }
    // An E string means the same whatever PostgreSQL's settings. Spark's shell looks for ; and ${ before it parses.
    std::string quoted = engine_ == Engine::Postgres ? "E'" : "'";
    for (const char c : text) {
        const bool isSpecial = c == '\\' || c == '\'' || c == '$' || c == ';';
        quoted += isSpecial ? "\\u00" + toHex({&c, 1}) : std::string(1, c);
    }
    return quoted + '\'';
}

std::string SqlDialect::textOf(std::string_view column, bool mayBeTime) const {
    const std::string quoted = name(column);
    std::string text = asText(quoted);
    // Spark prints a timestamp in the session's time zone, and unlike the others does not say which that is.
    if (mayBeTime && engine_ == Engine::Spark) {
        text = "CASE WHEN TYPEOF(" + quoted + ") = 'timestamp' THEN DATE_FORMAT(TRY_CAST(" + quoted +
               " AS TIMESTAMP), 'yyyy-MM-dd HH:mm:ssXXX') ELSE " + text + " END";
    }
    return "COALESCE(TRIM(BOTH ' ' || CHR(9) || CHR(10) || CHR(13) FROM " + text + "), '')";
}

std::string SqlDialect::asText(const std::string& expression) const {
    return "CAST(" + expression + (engine_ == Engine::Spark ? " AS STRING)" : " AS TEXT)");
}

std::string SqlDialect::inByteOrder(const std::string& text) const {
    return engine_ == Engine::Postgres ? text + " COLLATE \"C\"" : text;
}

std::string SqlDialect::isMissing(const std::string& text) const {
    std::vector<std::string> spellings;
    std::ranges::transform(kMissingSpellings, std::back_inserter(spellings),
                           [this](auto each) { return literal(each); });
    return "(LOWER(" + text + ") IN (" + join(spellings) + ") OR " + matches(text, "^#.*[!?]$") + ')';
}

std::string SqlDialect::asDouble(const std::string& expression) const {
    return "CAST(" + expression + (engine_ == Engine::Postgres ? " AS DOUBLE PRECISION)" : " AS DOUBLE)");
}

std::string SqlDialect::matches(const std::string& text, std::string_view pattern) const {
    const std::string quoted = '\'' + std::string(pattern) + '\'';
    if (engine_ == Engine::DuckDb) {
        return "REGEXP_MATCHES(" + text + ", " + quoted + ')';
    }
    return text + (engine_ == Engine::Spark ? " RLIKE " : " ~ ") + quoted;
}

std::string SqlDialect::numberIn(const std::string& text, bool isPercent) const {
    // Dividing by 100 would round a second time, and so the exponent is changed instead.
    const std::string part = "SPLIT_PART(LOWER(" + text + "), 'e', ";
    const std::string spelling =
        isPercent ? "CONCAT(" + part + "1), 'e', CAST(COALESCE(NULLIF(" + part + "2), ''), '0') AS INTEGER) - 2)"
                  : text;
    // Each engine's own cast takes more: NaN, 1_000, 1d or 0x10. PostgreSQL's fails outside the range of a double.
    return "CASE WHEN " + matches(text, "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?0*[12]?[0-9]?[0-9])?$") +
           " THEN " + asDouble(spelling) + " WHEN " + matches(text, "^[1-9][.]?[0-9]*[eE]-3[0-2][0-9]$") +
           " THEN 1e-300 END";
}

std::string SqlDialect::groupIn(const std::string& text, std::string_view pattern) const {
    const std::string quoted = '\'' + std::string(pattern) + '\'';
    return engine_ == Engine::Postgres ? "COALESCE(SUBSTRING(" + text + " FROM " + quoted + "), '')"
                                       : "REGEXP_EXTRACT(" + text + ", " + quoted + ", 1)";
}

std::string SqlDialect::dayIn(const std::string& text) const {
    // No cast may fail, so the pattern takes only days that there are.
    const std::string date = "^(([1-9][0-9]{3}|0[0-9]{2}[1-9]|0[0-9][1-9]0|0[1-9]00)-?((0[1-9]|1[0-2])-?(0[1-9]|1[0-9]|"
                             "2[0-8])|(0[13-9]|1[0-2])-?(29|30)|(0[13578]|1[02])-?31)"
                             "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)-?02-?29)";
    const std::string hour = "([01][0-9]|2[0-3])";
    const std::string time =
        "([ Tt]" + hour + ":?[0-5][0-9](:?[0-9]{2}([.,][0-9]+)?)?|[Tt]" + hour + ") ?([Zz]|UTC|GMT)?";
    const std::string digits = "REPLACE(" + text + ", '-', '')";
    const std::string day =
        "CONCAT(SUBSTR(" + digits + ", 1, 4), '-', SUBSTR(" + digits + ", 5, 2), '-', SUBSTR(" + digits + ", 7, 2))";
    const auto numberAt = [&](const std::string& pattern) {
        return "CAST(CONCAT('0', " + groupIn(text, pattern) + ") AS INTEGER)";
    };
    const std::string minutes = "60 * " + numberAt("^[0-9-]+[ Tt]([0-9]{2})") + " + " +
                                numberAt("^[0-9-]+[ Tt][0-9]{2}:?([0-9]{2})") + "\n                + CASE WHEN " +
                                text + " LIKE '%+%' THEN -1 ELSE 1 END * (60 * " + numberAt("[ Tt].*[+-]([0-9]{2})") +
                                " + " + numberAt("[ Tt].*[+-][0-9]{2}:?([0-9]{2})") + ')';
    const std::string inUtc = "CAST(" + day + " AS DATE) + CAST(FLOOR((" + minutes + ") / 1440.0) AS INTEGER)";
    return "CASE WHEN " + matches(text, date + '(' + time + "([+-]00(:?00)?)?)?$") + "\n              THEN " + day +
           "\n              WHEN " + matches(text, date + time + "[+-]" + hour + "(:?[0-5][0-9])?$") +
           "\n              THEN " + asText(inUtc) + " END";
}

std::string SqlDialect::howToRun() const {
    switch (engine_) {
    case Engine::Postgres: return "PGTZ=UTC psql --csv -f query.sql -o result.csv";
    case Engine::DuckDb: return "TZ=UTC duckdb -csv DATABASE <query.sql >result.csv";
    case Engine::Spark: break;
    }
    return R"(spark.sql(open("query.sql").read()).write.csv("result", header=True, escape='"'))";
}

} // namespace calibrant
