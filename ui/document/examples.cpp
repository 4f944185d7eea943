#include "document/examples.h"

#include "base/format.h"
#include "files/small_files.h"

#include <QDate>
#include <QDir>
#include <QStandardPaths>

#include <numbers>
#include <random>

namespace calibrant {
namespace {

std::string resourceText(const char* name) {
    QFile file(QString(":/examples/") + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

/// A saved study may rest on the file, so it is never written again.
void writeOnce(const std::string& path, const std::function<std::string()>& contents) {
    if (!QFile::exists(QString::fromStdString(path))) {
        replaceFile(path, contents());
    }
}

DateRange lastFinalQuarter() {
    const QDate settled = QDate::currentDate().addDays(-45);
    const QDate next(settled.year(), (settled.month() - 1) / 3 * 3 + 1, 1);
    const auto dayOfDate = [](QDate date) { return Day{static_cast<std::int32_t>(QDate(1970, 1, 1).daysTo(date))}; };
    return {dayOfDate(next.addMonths(-3)), dayOfDate(next.addDays(-1))};
}

/// Synthetic card payments, about 1% of them fraud. The flaw: the model ranks well but is too sure of itself, and so
/// puts the small risks, where the threshold lies, at less than half their size.
std::string fraudCohort(const DateRange& window) {
    std::mt19937_64 random(2026);
    const auto uniform = [&] { return (static_cast<double>(random() >> 11U) + 0.5) * 0x1p-53; };
    constexpr std::array<const char*, 4> channels{"store", "store", "web", "app"};
    constexpr std::array<double, 4> channelRisk{-0.4, -0.4, 0.3, 0.5};
    constexpr int rows = 150'000;
    std::string text = "id,date,channel,score,label\n";
    for (int row = 0; row < rows; ++row) {
        const std::size_t channel = random() % channels.size();
        const double radius = std::sqrt(-2 * std::log(uniform()));
        const double trueLogit =
            -5.6 + channelRisk[channel] + 1.45 * radius * std::cos(2 * std::numbers::pi * uniform());
        const Day day{window.from.number + row * (window.to.number - window.from.number + 1) / rows};
        text += 't' + std::to_string(row) + ',' + toText(day) + ',' + channels[channel] + ',' +
                format::exact(format::significant(expit(1.2 * trueLogit + 0.2), 5)) +
                (uniform() < expit(trueLogit) ? ",1\n" : ",0\n");
    }
    return text;
}

} // namespace

Study exampleStudy(Example example) {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/examples";
    QDir().mkpath(folder);
    Study study = parseStudy(resourceText("lab.study.json"), folder.toStdString() + "/lab.study.json");
    const DateRange window = lastFinalQuarter();
    study.terms.scope.window = window;
    if (example == Example::Lab) {
        writeOnce(study.cohort.path, [] { return resourceText("lab.csv"); });
        return study;
    }
    const std::string evaluation = "synthetic-fraud-" + toText(window.to).substr(0, 7);
    study.cohort.path = folder.toStdString() + '/' + evaluation + ".csv";
    study.cohort.settings.time = "date";
    study.cohort.settings.by = "channel";
    Terms& terms = study.terms;
    terms.policyName = "fraud-review";
    terms.scope.names["event"] = "fraud";
    terms.scope.names["evaluation"] = evaluation;
    terms.bins = BinScheme::parse("auto");
    terms.costs = CostTable{"example-1", "USD", {{"approve", {400, 0}}, {"review", {0, 2}}}, std::nullopt};
    terms.rule = {};
    writeOnce(study.cohort.path, [&] { return fraudCohort(window); });
    return study;
}

} // namespace calibrant
