#include "cli/command.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

#include <charconv>

namespace calibrant::cli {
namespace {

double parseNumber(std::string_view text, const std::string& what) {
    text = trimmed(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
        throw InputError(what + " must be a number such as 12 or 0.05, not " + inQuotes(text) + ".");
    }
    return value + 0.0;
}

} // namespace

std::int64_t parseWhole(std::string_view text, const std::string& what) {
    const double value = parseNumber(text, what);
    if (value != std::trunc(value) || !within(value, 0, 1e15)) {
        throw InputError(what + " must be a whole number that is not negative, not " + inQuotes(text) + ".");
    }
    return static_cast<std::int64_t>(value);
}

std::optional<double> Arguments::number(const std::string& name) const {
    return has(name) ? std::optional(parseNumber(text(name), name)) : std::nullopt;
}

std::optional<std::int64_t> Arguments::whole(const std::string& name) const {
    return has(name) ? std::optional(parseWhole(text(name), name)) : std::nullopt;
}

Instant Arguments::time(const std::string& name) const {
    const std::string given = text(name);
    if (given.empty()) {
        return now();
    }
    return given.size() == 10 ? startOf(parseDay(given, name)) : parseInstant(given, name);
}

std::vector<Command> allCommands() {
    return {reportCommand(), initCommand(), keygenCommand(), exportCommand(),  approveCommand(),
            verifyCommand(), diffCommand(), decideCommand(), monitorCommand(), sqlCommand()};
}

} // namespace calibrant::cli
