#include "study/study.h"

#include "base/format.h"
#include "policy/terms_json.h"
#include "study/files.h"

#include <nlohmann/json.hpp>

#include <filesystem>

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
                      source.reading);
}

CohortSource readSource(const JsonField& json, const std::string& studyPath) {
    return {(folderOf(studyPath) / json.at("path").text()).lexically_normal().string(), readReading(json)};
}

Json planJson(const CalibratorPlan& plan, const std::string& studyPath) {
    return {{"method", kMethodNames(plan.method)},
            plan.fit ? Json{"fit", sourceJson(*plan.fit, studyPath)} : Json{"fit_share", plan.fitShare}};
}

CalibratorPlan readPlan(const JsonField& json, const Reading& own, const std::string& studyPath) {
    json.allowOnly({"method", "fit", "fit_share"});
    CalibratorPlan plan{kMethodNames.parse(json.at("method").text(), "calibrator.method")};
    const auto fit = json.find("fit");
    if (fit.has_value() == json.find("fit_share").has_value()) {
        throw InputError("A calibrator needs either fit or fit_share, to say which rows it is fitted on.");
    }
    if (fit) {
        plan.fit = readSource(*fit, studyPath);
        // Read on another scale than the cohort's, the same numbers would fit a wrong map without a word.
        plan.fit->reading.scale = fit->find("scale") ? plan.fit->reading.scale : own.scale;
    } else {
        plan.fitShare = json.at("fit_share").number();
    }
    plan.check();
    return plan;
}

} // namespace

void CalibratorPlan::check() const {
    if (!(fitShare > 0 && fitShare < 1)) {
        throw InputError("The share to fit on must be between 0 and 1, not " + format::exact(fitShare) + ".");
    }
}

std::string studyText(const Study& study, const std::string& path) {
    return prettyJson({{"format", kFormat},
                       {"cohort", sourceJson(study.cohort, path)},
                       {"calibrator", study.calibrator ? planJson(*study.calibrator, path) : Json()},
                       {"terms", termsJson(study.terms, TermsForm::Study)}});
}

Study parseStudy(std::string_view text, const std::string& path) {
    try {
        const Json json = parseJson(text);
        const JsonField root(json, "");
        if (root.textAt("format") != kFormat) {
            throw InputError(std::string("This is not a study that this program knows: its format must be ") + kFormat +
                             ".");
        }
        root.allowOnly({"format", "cohort", "calibrator", "terms"});
        const auto terms = root.find("terms");
        Study study{readSource(root.at("cohort"), path), terms ? readTerms(*terms, TermsForm::Study) : Terms{}};
        if (const auto plan = root.find("calibrator")) {
            study.calibrator = readPlan(*plan, study.cohort.reading, path);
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
