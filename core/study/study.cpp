#include "study/study.h"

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

} // namespace

std::string studyText(const Study& study, const std::string& path) {
    const fs::path cohort = fs::path(study.cohort.path).lexically_normal();
    const fs::path relative = (folderOf(cohort) / cohort.filename()).lexically_proximate(folderOf(path));
    return prettyJson({{"format", kFormat},
                       {"cohort", cohortJson(relative.string(), study.cohort.reading)},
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
        root.allowOnly({"format", "cohort", "terms"});
        const JsonField cohort = root.at("cohort");
        const auto terms = root.find("terms");
        return {{(folderOf(path) / cohort.at("path").text()).lexically_normal().string(), readReading(cohort)},
                terms ? readTerms(*terms, TermsForm::Study) : Terms{}};
    } catch (const InputError& error) {
        throw inFile(path, error);
    }
}

Study loadStudy(const std::string& path) {
    return parseStudy(readSmallFile(path), path);
}

} // namespace calibrant
