#include "study/sql_dialect.h"

#include "base/digest.h"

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

std::string SqlDialect::textOf(std::string_view column) const {
    return "COALESCE(TRIM(BOTH ' ' || CHR(9) || CHR(10) || CHR(13) FROM CAST(" + name(column) +
           (engine_ == Engine::Spark ? " AS STRING" : " AS TEXT") + ")), '')";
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

std::string SqlDialect::dayIn(const std::string& text) const {
    return "CASE WHEN " +
           matches(text, "^[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)"
                         "([ T][0-9:.]+ ?(Z|UTC|[+-]00(:?00)?)?)?$") +
           " THEN SUBSTR(" + text + ", 1, 10) END";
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
