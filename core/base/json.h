#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace calibrant {

struct Interval;

using Json = nlohmann::ordered_json;

inline constexpr std::size_t kMaxJsonBytes = std::size_t{16} << 20U;
inline constexpr std::size_t kMaxJsonDepth = 32;
inline constexpr std::size_t kMaxJsonKeys = 2'000;

/// Refuses what could mean two things or exhaust the stack: repeated keys, NUL, numbers that underflow, deep nesting.
Json parseJson(std::string_view text);

/// The RFC 8785 form, and the id taken over it.
std::string canonicalJson(const Json& value);
std::string idOfJson(const Json& value);

/// As RFC 8785 quotes it. For loops that cannot afford a Json.
void appendJsonString(std::string& out, std::string_view text);

/// Indented, with a final line break.
std::string prettyJson(const Json& value);

/// A figure as reports write it: whole numbers without a point, null if undefined, "inf" if infinite.
Json figureJson(double value);
/// Null if it is undefined.
Json intervalJson(const Interval& interval);
Json figuresJson(const std::vector<double>& values);

/// A value that knows its place in the document, so that a wrong type or key is an error that names it.
class JsonField {
public:
    JsonField(const Json& value, std::string path) : value_(&value), path_(std::move(path)) {}

    [[nodiscard]] const Json& value() const { return *value_; }
    [[nodiscard]] const std::string& path() const { return path_; }

    /// A key that is absent or null gives nothing.
    [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
    [[nodiscard]] JsonField at(std::string_view key) const;
    void allowOnly(const std::vector<std::string_view>& keys) const;
    [[nodiscard]] std::vector<JsonField> items() const;
    [[nodiscard]] std::vector<std::pair<std::string, JsonField>> members() const;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string textAt(std::string_view key, const std::string& fallback = {}) const;
    [[nodiscard]] std::vector<std::string> texts() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] std::vector<double> numbers() const;
    [[nodiscard]] Interval interval() const;
    [[nodiscard]] std::int64_t whole() const;
    /// The inverse of figureJson().
    [[nodiscard]] double figure() const;
    [[nodiscard]] double figureAt(std::string_view key) const;

    [[noreturn]] void mustBe(const std::string& expected) const;

private:
    [[nodiscard]] std::string pathOf(std::string_view key) const;
    void requireObject() const;

    const Json* value_;
    std::string path_;
};

} // namespace calibrant
