#include "contract/suggested_terms.h"

#include "policy/private_filters.h"

namespace calibrant {

Terms suggestedTerms(const Study& study, const Declarations& earlier) {
    const ImportSettings settings = withoutPrivateValues(study.cohort.settings);
    const std::string file = fileNameOf(study.cohort.path);
    const std::string stem = file.substr(0, file.find('.', 1));
    Terms terms = study.terms;
    FieldTexts& names = terms.scope.names;

    // insert() keeps what is there, so the order is that of precedence.
    names.insert({{"evaluation", stem}, {"cohort", settings.where.empty() ? "all" : join(settings.where)}});
    names.insert(earlier.scope.names.begin(), earlier.scope.names.end());
    names.emplace("calibrator", "none");
    const auto suggestIfTelling = [&](const char* key, const std::string& text) {
        if (text.size() > 5) {
            names.emplace(key, text);
        }
    };
    suggestIfTelling("event", settings.positive.size() > 4 ? settings.label + '=' + settings.positive : settings.label);
    suggestIfTelling("model", settings.score);
    terms.owners.insert(earlier.owners.begin(), earlier.owners.end());
    if (terms.policyName.empty()) {
        terms.policyName = earlier.policyName.empty() ? stem : earlier.policyName;
    }
    if (!terms.scope.horizonDays) {
        terms.scope.horizonDays = earlier.scope.horizonDays;
    }
    if (terms.costs && terms.costs->version.empty()) {
        terms.costs->version = toText(dayOf(now()));
    }
    return terms;
}

} // namespace calibrant
