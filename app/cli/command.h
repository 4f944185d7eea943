#pragma once

#include "base/clock.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace calibrant::cli {

inline constexpr int kDone = 0;
inline constexpr int kRefused = 1;
inline constexpr int kBadInput = 2;

enum class Occurs : std::uint8_t { Optional, Required, Repeated };

struct Option {
    /// Without dashes for a positional argument.
    std::string name;
    /// What help calls its value. Empty for a flag.
    std::string value;
    std::string help;
    Occurs occurs = Occurs::Optional;
    std::string group = {};

    [[nodiscard]] std::string spellings() const { return name == "--output" ? "-o,--output" : name; }
};

class Arguments {
public:
    void set(const std::string& name, std::vector<std::string> values) { values_[name] = std::move(values); }

    [[nodiscard]] std::vector<std::string> all(const std::string& name) const {
        return values_.contains(name) ? values_.at(name) : std::vector<std::string>();
    }
    [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
    /// Empty if the option was not given.
    [[nodiscard]] std::string text(const std::string& name) const { return has(name) ? all(name).back() : ""; }
    [[nodiscard]] std::optional<double> number(const std::string& name) const;
    [[nodiscard]] std::optional<std::int64_t> whole(const std::string& name) const;

    /// Now, if the option was not given.
    [[nodiscard]] Instant time(const std::string& name) const;

private:
    std::map<std::string, std::vector<std::string>> values_;
};

/// `what` names the option in the error.
std::int64_t parseWhole(std::string_view text, const std::string& what);

/// Commands describe themselves in these plain terms, so that only one file compiles the parser's large header.
struct Command {
    std::string name;
    std::string summary;
    std::string examples;
    std::vector<Option> options;
    std::function<int(const Arguments&)> run;
};

inline constexpr const char* kProgramSummary = "Judge a model's probabilities, price a threshold, and sign the policy.";
inline constexpr const char* kExitStatuses = "0 done, 1 refused on the merits, 2 bad usage or input.";

std::vector<Command> allCommands();

Command reportCommand();
Command initCommand();
Command keygenCommand();
Command exportCommand();
Command approveCommand();
Command verifyCommand();
Command diffCommand();
Command decideCommand();
Command monitorCommand();
Command sqlCommand();

inline Option trustOption() {
    return {"--trust", "TRUST", "A trust file, or a public key that must have signed", Occurs::Required};
}

} // namespace calibrant::cli
