#include "cohort/columns.h"

#include "cohort/query_result.h"
#include "table/cells.h"

#include <algorithm>

namespace calibrant {
namespace {

std::vector<std::string_view> usualNames(Role role) {
    switch (role) {
    case Role::Score:
        return split(
            "score scores probability probabilities prob probs proba p y_prob y_proba y_score y_pred_proba y_pred_prob "
            "pred_prob pred_proba predicted_probability predicted_prob risk risk_score model_score p_hat phat "
            "prediction pred y_pred forecast",
            ' ');
    case Role::Label:
        return split("label labels outcome y y_true target event actual observed obs truth ground_truth true_label",
                     ' ');
    case Role::Id: return split("id case_id row_id observation_id record_id uuid", ' ');
    case Role::Time: return split("date time timestamp datetime day scored_at created_at event_date", ' ');
    case Role::Weight:
        return split("weight weights w wt wts wgt sample_weight sample_weights sampleweight sample_wt sampling_weight "
                     "sampling_weights case_weight case_weights case_wts survey_weight design_weight row_weight "
                     "instance_weight example_weight obs_weight observation_weight importance_weight class_weight "
                     "event_weight final_weight freq_weight frequency_weight pweight fweight ipw ipw_weight iptw",
                     ' ');
    case Role::Event:
        return split("churn churned is_churn fraud is_fraud isfraud default defaulted is_default bad is_bad bad_flag "
                     "class true_class actual_class actual_label survived died exited attrition converted clicked "
                     "purchased response result",
                     ' ');
    }
    return {};
}

std::string theOneFor(Role role, const std::vector<std::string>& columns) {
    const std::vector<std::string> found = columnsNamedFor(role, columns);
    require(found.size() == 1, "Its columns changed while it was read. Read it again.");
    return found[0];
}

void checkCombination(const ImportSettings& settings) {
    if (settings.count.empty() != settings.events.empty()) {
        throw InputError("Grouped rows need both a column of counts and a column of events.",
                         "Give --count and --events.");
    }
    const bool namesIds = !settings.id.empty() && settings.id[0] != kNoId;
    if (!settings.count.empty() && (!settings.label.empty() || namesIds || !settings.entity.empty())) {
        throw InputError("A grouped row stands for many cases, so it has no label, id or entity of its own.");
    }
    if (settings.onePerEntity && settings.entity.empty()) {
        throw InputError("Keeping one row of each entity needs a column of entities.", "Name it with --entity.");
    }
}

} // namespace

std::vector<std::string> columnsNamedFor(Role role, const std::vector<std::string>& columns) {
    const std::vector<std::string_view> names = usualNames(role);
    std::vector<std::string> found;
    std::ranges::copy_if(columns, std::back_inserter(found),
                         [&](const std::string& column) { return std::ranges::count(names, columnKey(column)) > 0; });
    return found;
}

std::vector<std::string> expectedNames(const ImportSettings& settings) {
    std::vector<std::string> names = settings.id;
    names.insert(names.end(), {settings.score, settings.label, settings.count, settings.events, settings.time});
    for (const Role role : {Role::Score, Role::Label, Role::Id}) {
        std::ranges::transform(usualNames(role), std::back_inserter(names),
                               [](auto name) { return std::string(name); });
    }
    std::erase(names, "");
    return names;
}

std::size_t columnIndex(const std::vector<std::string>& columns, const std::string& name) {
    const bool hasExact = std::ranges::count(columns, name) > 0;
    const auto fits = [&, key = columnKey(name)](const std::string& column) {
        return hasExact ? column == name : columnKey(column) == key;
    };
    const auto count = std::ranges::count_if(columns, fits);
    if (count != 1) {
        throw InputError(count == 0
                             ? "There is no column " + inQuotes(name) + ". The columns are " + quotedList(columns) + "."
                             : "More than one column is named " + inQuotes(name) + ". Rename one.");
    }
    return std::ranges::find_if(columns, fits) - columns.begin();
}

ImportSettings resolveColumns(ImportSettings settings, const std::vector<std::string>& columns) {
    settings.scoreDigits = 0;
    settings.asksAboutWeight = settings.isNew = false;
    if (settings.weight == kNoWeight && std::ranges::count(columns, kNoWeight) == 0) {
        settings.weight.clear();
    }
    settings.queryWhere.clear();
    if (isQueryResult(columns)) {
        require(!settings.reverse, "This is a query's result, whose scores are rounded down, so they cannot be "
                                   "reversed now. Query a view in which the score is the probability of the event.");
        settings = settingsForQueryResult(settings, columns);
    }
    checkCombination(settings);
    const bool isGrouped = !settings.count.empty();
    if (settings.score.empty()) {
        settings.score = theOneFor(Role::Score, columns);
    }
    if (settings.label.empty() && !isGrouped) {
        settings.label = theOneFor(Role::Label, columns);
    }
    if (settings.id.empty()) {
        const std::vector<std::string> found = columnsNamedFor(Role::Id, columns);
        settings.id = {found.size() == 1 && !isGrouped ? found[0] : std::string(kNoId)};
    }
    std::vector<std::string*> names{&settings.score,  &settings.label, &settings.entity, &settings.time,
                                    &settings.weight, &settings.count, &settings.events, &settings.by};
    if (settings.id != std::vector{std::string(kNoId)}) {
        std::ranges::transform(settings.id, std::back_inserter(names), [](std::string& name) { return &name; });
    }
    for (std::string* name : names) {
        if (!name->empty()) {
            *name = columns[columnIndex(columns, *name)];
        }
    }
    if (settings.score == settings.label) {
        throw InputError("The column " + inQuotes(settings.score) + " cannot be both the score and the outcome.");
    }
    return settings;
}

} // namespace calibrant
