#include "support/postgres.h"

#include <QDir>

#include <unistd.h>

namespace calibrant::test {
namespace {

std::string postgresProgram(const std::string& name) {
    const QDir versions("/usr/lib/postgresql");
    const QStringList found = versions.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    return found.isEmpty() ? name : versions.filePath(found.last()).toStdString() + "/bin/" + name;
}

void requireSuccess(const Run& run) {
    if (run.status != 0) {
        throw std::runtime_error("PostgreSQL did not start. " + (run.out + run.err).toStdString());
    }
}

} // namespace

Postgres::Postgres() : data_(folder_.filePath("data").toStdString()) {
    if (geteuid() == 0) {
        requireSuccess(runProgram("chown", {"nobody", folder_.path().toStdString()}));
    }
    requireSuccess(
        asOwner("initdb", {"-D", data_, "-U", "tester", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"}));
    requireSuccess(
        asOwner("pg_ctl", {"start", "-D", data_, "-l", data_ + "/log", "-o", "-F -c listen_addresses= -k " + data_}));
}

Postgres::~Postgres() {
    std::ignore = asOwner("pg_ctl", {"stop", "-D", data_, "-m", "immediate"});
}

/// The server refuses to run as root.
Run Postgres::asOwner(const std::string& program, Words arguments) const {
    arguments.insert(arguments.begin(), postgresProgram(program));
    if (geteuid() == 0) {
        arguments.insert(arguments.begin(), {"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"});
    }
    return runProgram("env", arguments, {}, folder_.path());
}

Run Postgres::run(const std::string& script) const {
    return runProgram(QString::fromStdString(postgresProgram("psql")),
                      {"-X", "-q", "--csv", "-v", "ON_ERROR_STOP=1", "-h", data_, "-U", "tester", "-d", "postgres"},
                      script);
}

std::string Postgres::exports() const {
    return "export PGHOST='" + data_ + "' PGUSER=tester PGDATABASE=postgres\n";
}

} // namespace calibrant::test
