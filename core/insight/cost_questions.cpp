#include "insight/cost_questions.h"

#include "base/format.h"
#include "contract/summary.h"
#include "stats/partition.h"
#include "study/priced_parts.h"

namespace calibrant {

std::vector<std::string> remarksOnCosts(const Analysis& analysis) {
    std::vector<std::string> remarks;
    const ResolvedPolicy* policy = analysis.policy();
    if (policy == nullptr) {
        return remarks;
    }
    for (const std::string& name : policy->costs.neverCheapest()) {
        remarks.push_back(inQuotes(name) + " never pays: at every probability another action is expected to cost no "
                                           "more. Lower its costs or remove it, or the table cannot be signed.");
    }
    const Report& report = analysis.report;
    const double unacted = report.costModelRanges[0].weight() / report.decided().weight();
    // For a rare event, acting on few is the point; it is lopsided only if the events go unacted on too.
    const bool missesAll =
        unacted > 0.98 && report.costModelRanges[0].eventWeight > 0.98 * report.decided().eventWeight;
    const bool takesAll = report.costModelRanges.back().weight() > 0.98 * report.decided().weight();
    if (remarks.empty() && !policy->capacity && (takesAll || missesAll)) {
        remarks.push_back(std::string("At these costs nearly ") + (missesAll ? "no one" : "everyone") +
                          " is acted on (" + format::percent(1 - unacted) +
                          "), so the scores hardly matter. If the real limit is how many cases can be handled, set a "
                          "capacity; the ranking curves on the Calibration page show what each share would catch.");
    }
    return remarks;
}

std::string describeOrigin(const Analysis& analysis) {
    const ResolvedPolicy* policy = analysis.policy();
    if (policy == nullptr) {
        return "No costs are declared.";
    }
    const Source source = policy->rule.source;
    if (source == Source::CostModel) {
        return "It follows the costs, and is best if the probabilities are right.";
    }
    const Bill bill = analysis.report.bill(*policy);
    if (source == Source::Capacity) {
        const double added = bill.limitCost();
        return "It follows the costs within the limit, which " +
               (analysis.report.allocation.value().binds()
                    ? (added < 0 ? "saves " : "adds ") + format::amount(std::abs(added))
                    : "turns no one away") +
               " on this cohort.";
    }
    const double price = bill.total() - bill.costModelTotal;
    return "On this cohort " + describeSource(source) + " costs " +
           (price == 0 ? "the same as" : format::amount(std::abs(price)) + (price > 0 ? " more than" : " less than")) +
           " the cost model" + (policy->capacity ? " within the limit" : "") +
           (source == Source::Empirical ? ", with hindsight." : ".");
}

double savingOverOneThreshold(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report) {
    std::vector<PricedPart> parts;
    for (ResolvedPolicy own : policy.members) {
        own.rule = {Source::Override, own.rule.tie, policy.rule.thresholds, {}};
        parts.push_back({{groupNamed(evidence, own.group), own}, own});
    }
    settleRules(parts, report.all.weight());
    double saving = 0;
    auto member = report.members.begin();
    for (const PricedPart& part : parts) {
        const auto& allocation = part.report.allocation;
        saving +=
            member->costOf(allocation ? allocation->actions : part.partition.byAction(part.policy), part.policy.costs) -
            member->bill(part.policy).total();
        ++member;
    }
    return saving;
}

std::string describeThresholds(const std::vector<double>& thresholds) {
    std::vector<std::string> parts;
    std::ranges::transform(thresholds, std::back_inserter(parts), [](double threshold) {
        return threshold > 1 ? "never" : format::probability(std::max(0.0, threshold));
    });
    return parts.empty() ? "–" : join(parts, " and ");
}

std::vector<std::string> describe(const Sensitivity& sensitivity, const ResolvedPolicy& policy, const Report& report) {
    using format::amount;
    const Interval& ratios = sensitivity.ratios;
    const std::string range =
        std::isinf(ratios.high) ? amount(ratios.low) + " or more" : format::interval(ratios, amount);
    const std::vector<Action>& actions = policy.costs.actions;
    const bool isNet = actions[0].price.ifNoEvent != 0 || actions[1].price.ifEvent != 0;
    const double ratio = sensitivity.falseNegative / sensitivity.falsePositive;
    std::vector<std::string> sentences{
        "You put a false negative at " + amount(ratio) + " times a false positive" +
        (isNet ? ", each less what the right action costs. " : ". ") +
        (std::isnan(ratios.low) ? "At no such ratio is this threshold within 1% of the best."
                                : "This threshold is within 1% of the best if the true ratio is " + range +
                                      (within(ratio, ratios.low, ratios.high) ? "." : ", and yours is outside that."))};
    if (const auto& worst = report.worstCase) {
        sentences.push_back(
            "Within your ranges, the worst case is a false positive at " + amount(worst->prices[1].ifNoEvent) +
            " and a false negative at " + amount(worst->prices[0].ifEvent) + ": " + amount(worst->avoidableCost) +
            " would then be avoidable. The threshold " + describeThresholds({sensitivity.minimaxThreshold}) +
            " makes the worst case least, at " + amount(sensitivity.minimaxAvoidable) + ".");
    } else {
        sentences.emplace_back("No cost has a range yet, so there is no worst case.");
    }
    return sentences;
}

std::vector<std::string> describe(const SamplingNoise& noise, const ResolvedPolicy& policy, const Report& report) {
    using format::amount;
    const Bill bill = report.bill(policy);
    std::vector<std::string> sentences{
        "The cohort minimum, " + amount(bill.minimumTotal) +
        ", is picked with hindsight. On rows that played no part in picking it, it costs " +
        amount(noise.crossValidatedCost) + ", against " + amount(bill.costModelTotal) + " for the cost model."};
    sentences.push_back(noise.miscalibrationCost > 0.005 * std::abs(bill.costModelTotal)
                            ? "The difference, " + amount(noise.miscalibrationCost) + ", is due to miscalibration."
                            : "So it has no real edge, and next to none of the cost is due to miscalibration.");
    const std::vector<Action>& actions = policy.costs.actions;
    for (std::size_t cut = 0; cut < noise.bestThresholds.size(); ++cut) {
        const Interval& interval = noise.bestThresholds[cut];
        sentences.push_back("By chance alone the cheapest threshold" +
                            (actions.size() > 2 ? " for " + actions.at(cut + 1).name : "") +
                            " could lie anywhere from " + describeThresholds({interval.low}) + " to " +
                            describeThresholds({interval.high}) + ".");
    }
    return sentences;
}

} // namespace calibrant
