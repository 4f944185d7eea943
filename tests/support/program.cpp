#include "support/program.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcess>
#include <nlohmann/json.hpp>

namespace calibrant::test {

Json Run::json() const {
    return parseJson(out.toStdString());
}

Run runProgram(const QString& program, const Words& arguments, std::string_view input, const QString& folder) {
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), QString::fromStdString);
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(program, words);
    process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

QString cliPath() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../calibrant-cli");
}

} // namespace calibrant::test
