#include "policy/rule.h"

namespace calibrant {

Source sourceNameOf(const RuleSource& source, bool hasCapacity) {
    if (const auto* chosen = std::get_if<ChosenRule>(&source)) {
        constexpr std::array names{Source::Regulatory, Source::Experiment, Source::Override};
        return names.at(static_cast<std::size_t>(chosen->by));
    }
    if (std::holds_alternative<CohortMinimumRule>(source)) {
        return Source::Empirical;
    }
    return hasCapacity ? Source::Capacity : Source::CostModel;
}

RuleSource ruleSourceOf(Source name, std::vector<double> thresholds) {
    switch (name) {
    case Source::Regulatory: return ChosenRule{std::move(thresholds), ChosenRule::By::Regulation};
    case Source::Experiment: return ChosenRule{std::move(thresholds), ChosenRule::By::Experiment};
    case Source::Override: return ChosenRule{std::move(thresholds), ChosenRule::By::Hand};
    case Source::Empirical: return CohortMinimumRule{};
    case Source::CostModel:
    case Source::Capacity: break;
    }
    return CostModelRule{};
}

} // namespace calibrant
