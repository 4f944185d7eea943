#pragma once

#include "base/names.h"

#include <cstdint>

namespace calibrant {

enum class Engine : std::uint8_t { Spark, Postgres, DuckDb };
inline constexpr Names<Engine, 3> kEngineNames{{"spark", "postgres", "duckdb"}};

/// All that differs between the engines. Users' text enters a query through name(), table() and literal() alone.
class SqlDialect {
public:
    explicit SqlDialect(Engine engine) : engine_(engine) {}

    [[nodiscard]] std::string name(std::string_view text) const;
    /// Such as `schema.table`. A part with a point in it is given in double quotes or backticks.
    [[nodiscard]] std::string table(std::string_view path) const;
    [[nodiscard]] std::string literal(std::string_view text) const;

    /// A column of any type as trimmed text, with NULL as blank. By way of text, a 32-bit 0.7 is 0.7.
    [[nodiscard]] std::string textOf(std::string_view column, bool mayBeTime = false) const;
    /// As isMissing() has it for a file's cell.
    [[nodiscard]] std::string isMissing(const std::string& text) const;
    /// So that texts are ranked as a file's are, whatever the database's language.
    [[nodiscard]] std::string inByteOrder(const std::string& text) const;
    [[nodiscard]] std::string matches(const std::string& text, std::string_view pattern) const;
    /// NULL where the text is no number.
    [[nodiscard]] std::string numberIn(const std::string& text, bool isPercent = false) const;
    /// The day in UTC, such as 2027-01-31, or NULL where the text is not an ISO 8601 date, alone or with a time.
    [[nodiscard]] std::string dayIn(const std::string& text) const;
    [[nodiscard]] std::string asDouble(const std::string& expression) const;

    /// A command that runs query.sql and saves its result.
    [[nodiscard]] std::string howToRun() const;

private:
    [[nodiscard]] std::string asText(const std::string& expression) const;
    /// What the pattern's first group matches, or blank.
    [[nodiscard]] std::string groupIn(const std::string& text, std::string_view pattern) const;

    Engine engine_;
};

} // namespace calibrant
