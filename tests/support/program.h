#pragma once

#include "base/json.h"

#include <QString>

namespace calibrant::test {

using Words = std::vector<std::string>;

struct Run {
    /// -1 if it crashed or did not end.
    int status = -1;
    QString out;
    QString err;

    [[nodiscard]] Json json() const;
};

Run runProgram(const QString& program, const Words& arguments, std::string_view input = {}, const QString& folder = {});

QString cliPath();
inline Run cli(const Words& arguments, std::string_view input = {}) {
    return runProgram(cliPath(), arguments, input);
}

} // namespace calibrant::test
