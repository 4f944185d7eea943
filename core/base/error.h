#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace calibrant {

/// A file, option or term that cannot be used.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message, std::string optionHint = {})
        : std::runtime_error(message), optionHint_(std::move(optionHint)) {}

    /// The remedy in command-line terms. It is kept apart because the window offers a control instead.
    [[nodiscard]] const std::string& optionHint() const { return optionHint_; }

private:
    std::string optionHint_;
};

inline void require(bool holds, const std::string& fault) {
    if (!holds) {
        throw InputError(fault);
    }
}

/// A request that was understood, and refused on its merits.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace calibrant
