#pragma once

#include "support/program.h"

#include <QTemporaryDir>

namespace calibrant::test {

/// Debian's PostgreSQL, in a folder of its own and on a socket there. It listens on no port.
class Postgres {
public:
    Postgres();
    Postgres(const Postgres&) = delete;
    Postgres& operator=(const Postgres&) = delete;
    ~Postgres();

    /// What the script prints, as CSV.
    [[nodiscard]] Run run(const std::string& script) const;

    /// Lines of shell that lead psql here.
    [[nodiscard]] std::string exports() const;

private:
    [[nodiscard]] Run asOwner(const std::string& program, Words arguments) const;

    QTemporaryDir folder_;
    std::string data_;
};

} // namespace calibrant::test
