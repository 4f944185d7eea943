#include "support/fixtures.h"

#include "base/format.h"
#include "cohort/read_cohort.h"
#include "files/small_files.h"

#include <QTemporaryDir>

#include <QSaveFile>
#include <random>

namespace calibrant::test {

Cases repeated(double score, int count, int events) {
    Cases cases(count, {score, 0});
    std::fill_n(cases.begin(), events, Case{score, 1});
    return cases;
}

Cases operator+(Cases first, const Cases& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Cases labCohort() {
    Cases cases;
    for (int k = 1; k <= 9; ++k) {
        cases = cases + repeated(k / 10.0, 100, 10 * k);
    }
    return cases;
}

Cases labPolicyCohort() {
    return repeated(0, 2, 0) + repeated(0.25, 4, 1) + repeated(0.75, 4, 3) + repeated(1, 2, 2);
}

Cases simulate(const Simulation& simulation) {
    std::mt19937_64 random(simulation.seed);
    std::normal_distribution<double> trueLogit(simulation.mean, simulation.deviation);
    Cases cases(simulation.rows);
    for (Case& each : cases) {
        const double z = trueLogit(random);
        each = {expit(simulation.slope * z + simulation.shift), std::bernoulli_distribution(expit(z))(random) ? 1 : 0};
    }
    return cases;
}

std::string csvOf(const Cases& cases, const std::string& idPrefix) {
    const bool weighted = std::ranges::any_of(cases, [](const Case& each) { return each.weight != 1; });
    std::string text = weighted ? "id,score,label,w\n" : "id,score,label\n";
    for (std::size_t i = 0; i < cases.size(); ++i) {
        text += idPrefix + std::to_string(i) + ',' + format::exact(cases[i].score) + ',' +
                std::to_string(cases[i].outcome) + (weighted ? ',' + format::exact(cases[i].weight) : "") + '\n';
    }
    return text;
}

std::string Accounts::csv() const {
    std::mt19937_64 random(seed);
    std::string text = "id,score,label,region,age,channel" + moreColumns + '\n';
    for (int row = 0; row < rows; ++row) {
        const std::string region = std::array{"north", "south", "east", "west"}.at(random() % 4);
        const int age = 18 + static_cast<int>(random() % 62);
        const double logOdds = std::normal_distribution(-2.5, 1.2)(random);
        const int outcome = std::bernoulli_distribution(expit(logOdds + std::log(factor(region, age))))(random) ? 1 : 0;
        text += join({'a' + std::to_string(row), format::exact(expit(logOdds)), std::to_string(outcome), region,
                      std::to_string(age), std::array{"web", "app", "shop"}.at(random() % 3)},
                     ",") +
                (moreCells ? moreCells(row, outcome) : "") + '\n';
    }
    return text;
}

double hiddenInTheNorth(const std::string& region, int age) {
    return region == "north" && age < 45 ? 6 : 0.8;
}

std::string scratchPath(const std::string& name) {
    static const QTemporaryDir root;
    static int folders = 0;
    const QString folder = root.filePath(QString::number(++folders));
    QDir().mkpath(folder);
    return folder.toStdString() + '/' + name;
}

std::string writeScratch(std::string_view contents, const std::string& name) {
    std::string path = scratchPath(name);
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::WriteOnly) || file.write(contents.data(), std::ssize(contents)) != std::ssize(contents)) {
        qFatal("Cannot write %s", path.c_str());
    }
    return path;
}

void overwrite(const std::string& path, std::string_view contents) {
    QSaveFile file(QString::fromStdString(path));
    require(file.open(QIODevice::WriteOnly) && file.write(contents.data(), std::ssize(contents)) >= 0 && file.commit(),
            "Cannot write " + path);
}

std::string sourcePath(const std::string& relative) {
    return CALIBRANT_SOURCE_DIR "/" + relative;
}

Evidence evidenceOfFile(const std::string& path, const ImportSettings& settings) {
    Progress progress;
    return measure(std::make_shared<Cohort>(readCohort({path, settings}, progress, {.hashed = true})), progress);
}

Evidence evidenceOfText(std::string_view text, const ImportSettings& settings) {
    return evidenceOfFile(writeScratch(text), settings);
}

Evidence evidenceOf(const Cases& cases) {
    const std::string text = csvOf(cases);
    ImportSettings settings;
    settings.weight = text.starts_with("id,score,label,w") ? "w" : "";
    return evidenceOfText(text, settings);
}

Terms termsWithCosts(double falsePositive, double falseNegative) {
    Terms terms;
    terms.costs = CostTable::ofErrors(falsePositive, falseNegative);
    return terms;
}

Terms withBins(Terms terms, std::string_view scheme, std::set<std::size_t> held) {
    terms.bins = BinScheme::parse(scheme);
    terms.heldBins = std::move(held);
    return terms;
}

Terms signableTerms() {
    Terms terms = loadStudy(sourcePath("resources/examples/lab.study.json")).terms;
    terms.scope.window = {dayOf(plusDays(now(), -150)), dayOf(plusDays(now(), -60))};
    terms.attest = {"held-out", "representative", "window"};
    terms.heldBins = {0};
    terms.rule = {};
    return terms;
}

const ResolvedPolicy& policyOf(const Analysis& analysis) {
    require(analysis.policy() != nullptr, "The terms have no costs.");
    return *analysis.policy();
}

QString failedGates(const Analysis& analysis) {
    std::set<std::string> names;
    for (const Failure& failure : analysis.qualification.failures) {
        names.insert(kGateNames(failure.gate));
    }
    return QString::fromStdString(join({names.begin(), names.end()}, " "));
}

QString errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return QString::fromStdString(error.what() + (' ' + error.optionHint()));
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return {};
}

} // namespace calibrant::test
