#include "study/study.h"

#include "base/format.h"
#include "files/small_files.h"
#include "policy/terms_json.h"
#include "study/cost_edits.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <utility>

namespace calibrant {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormat = "calibrant/study/1";

/// With links resolved, since that is how the system will read `..` in a relative path.
fs::path folderOf(const fs::path& file) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(file).parent_path(), ignored);
}

Json sourceJson(const CohortSource& source, const std::string& studyPath) {
    const fs::path cohort = fs::path(source.path).lexically_normal();
    return cohortJson((folderOf(cohort) / cohort.filename()).lexically_proximate(folderOf(studyPath)).string(),
                      source.settings);
}

CohortSource readSource(const JsonField& json, const std::string& studyPath) {
    return {(folderOf(studyPath) / json.at("path").text()).lexically_normal().string(), readImportSettings(json)};
}

Json planJson(const CalibratorPlan& plan, const std::string& studyPath) {
    return {{"method", kMethodNames(plan.method)},
            plan.fit ? Json{"fit", sourceJson(*plan.fit, studyPath)} : Json{"fit_share", plan.fitShare}};
}

CalibratorPlan readPlan(const JsonField& json, const ImportSettings& own, const std::string& studyPath) {
    json.allowOnly({"method", "fit", "fit_share"});
    CalibratorPlan plan{kMethodNames.parse(json.at("method").text(), "calibrator.method")};
    const auto fit = json.find("fit");
    if (fit.has_value() == json.find("fit_share").has_value()) {
        throw InputError("A calibrator needs either fit or fit_share, to say which rows it is fitted on.");
    }
    if (fit) {
        plan.fit = readSource(*fit, studyPath);
        // Read on another scale than the cohort's, the same numbers would fit a wrong map without a word.
        plan.fit->settings.scale = fit->find("scale") ? plan.fit->settings.scale : own.scale;
    } else {
        plan.fitShare = json.at("fit_share").number();
    }
    plan.check();
    return plan;
}

Json scenarioJson(const Scenario& scenario) {
    const Json terms = termsJson(withScenario({}, scenario));
    return {
        {"name", scenario.name}, {"costs", terms["costs"]}, {"rule", terms["rule"]}, {"capacity", terms["capacity"]}};
}

Scenario readScenario(const JsonField& json) {
    json.allowOnly({"name", "costs", "rule", "capacity"});
    Json rest{{"costs", json.at("costs").value()}};
    rest.update(json.value());
    rest.erase("name");
    Terms terms = readTerms(JsonField(rest, json.path()));
    return {json.at("name").text(), costsToEdit(terms), terms.rule, terms.capacity};
}

/// The terms' groups are the cohort's, and their names are compared as the cohort's are.
void adoptGroups(Study& study, PolicyGroups& groups) {
    if (study.cohort.settings.by.empty()) {
        study.cohort.settings.by = groups.column;
    }
    for (auto& [name, member] : std::exchange(groups.members, {})) {
        if (!groups.members.emplace(normalizedName(name), std::move(member)).second) {
            throw InputError("The group " + inQuotes(name) + " is listed twice.");
        }
    }
}

} // namespace

Terms withScenario(Terms terms, const Scenario& scenario) {
    terms.costs = scenario.costs;
    terms.rule = scenario.rule;
    terms.capacity = scenario.capacity;
    terms.groups.reset();
    return terms;
}

std::vector<std::string> cohortPathsOf(const Study& study) {
    std::vector paths{study.cohort.path};
    if (study.calibrator && study.calibrator->fit) {
        paths.push_back(study.calibrator->fit->path);
    }
    return paths;
}

void CalibratorPlan::check() const {
    if (!(fitShare > 0 && fitShare < 1)) {
        throw InputError("The share to fit on must be between 0 and 1, not " + format::exact(fitShare) + ".");
    }
}

std::string studyText(const Study& study, const std::string& path) {
    Json scenarios = Json::array();
    std::ranges::transform(study.scenarios, std::back_inserter(scenarios), scenarioJson);
    Json json{{"format", kFormat},
              {"cohort", sourceJson(study.cohort, path)},
              {"calibrator", study.calibrator ? planJson(*study.calibrator, path) : Json()},
              {"terms", termsJson(study.terms)},
              {"scenarios", scenarios}};
    if (const auto& rows = study.savedOn) {
        json["saved_on"] = {{"sha256", rows->sha256},
                            {"rows", figureJson(rows->rows)},
                            {"events", figureJson(rows->events)},
                            {"fit_evidence_id", rows->fitEvidenceId.empty() ? Json() : Json(rows->fitEvidenceId)}};
    }
    return prettyJson(json);
}

Study parseStudy(std::string_view text, const std::string& path) {
    try {
        const Json json = parseJson(text);
        const JsonField root(json, "");
        if (root.textAt("format") != kFormat) {
            throw InputError(std::string("This is not a study that this program knows: its format must be ") + kFormat +
                             ".");
        }
        root.allowOnly({"format", "cohort", "calibrator", "terms", "scenarios", "saved_on"});
        const auto terms = root.find("terms");
        Study study{readSource(root.at("cohort"), path), terms ? readTerms(*terms) : Terms{}};
        if (const auto plan = root.find("calibrator")) {
            study.calibrator = readPlan(*plan, study.cohort.settings, path);
        }
        if (const auto scenarios = root.find("scenarios")) {
            if (scenarios->items().size() > kMaxScenarios) {
                scenarios->mustBe("at most " + std::to_string(kMaxScenarios));
            }
            std::ranges::transform(scenarios->items(), std::back_inserter(study.scenarios), readScenario);
        }
        if (const auto rows = root.find("saved_on")) {
            rows->allowOnly({"sha256", "rows", "events", "fit_evidence_id"});
            study.savedOn = {rows->at("sha256").text(), rows->at("rows").number(), rows->at("events").number(),
                             rows->textAt("fit_evidence_id")};
        }
        if (study.terms.groups) {
            adoptGroups(study, *study.terms.groups);
        }
        return study;
    } catch (const InputError& error) {
        throw inFile(path, error);
    }
}

Study loadStudy(const std::string& path) {
    return parseStudy(readSmallFile(path), path);
}

} // namespace calibrant
