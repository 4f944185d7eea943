#include "cli/study_options.h"

#include "base/format.h"
#include "cohort/bad_rows.h"
#include "files/small_files.h"
#include "study/bin_edits.h"

#include <iostream>

namespace calibrant::cli {
namespace {

std::string optionFor(std::string_view key) {
    std::string name = "--" + std::string(key);
    std::ranges::replace(name, '_', '-');
    return name;
}

void applyCalibrator(Study& study, const Arguments& arguments) {
    const bool namesRows = arguments.has("--fit") || arguments.has("--fit-share");
    if (arguments.text("--calibrate") == "none" || (!arguments.has("--calibrate") && !namesRows)) {
        study.calibrator = arguments.has("--calibrate") ? std::nullopt : study.calibrator;
        return;
    }
    if ((arguments.has("--fit") && arguments.has("--fit-share")) ||
        (!study.calibrator && !(namesRows && arguments.has("--calibrate")))) {
        throw InputError("A calibrator needs a method, and rows of its own to be fitted on.",
                         "Give --calibrate with either --fit or --fit-share.");
    }
    CalibratorPlan plan = study.calibrator.value_or(CalibratorPlan{});
    if (arguments.has("--calibrate")) {
        plan.method = kMethodNames.parse(arguments.text("--calibrate"), "--calibrate");
    }
    if (namesRows) {
        plan.fitShare = arguments.number("--fit-share").value_or(plan.fitShare);
        plan.fit =
            arguments.has("--fit")
                ? std::optional(CohortSource{arguments.text("--fit"), settingsForAnotherFile(study.cohort.settings)})
                : std::nullopt;
    }
    plan.check();
    study.calibrator = plan;
}

void applyCosts(Terms& terms, const Arguments& arguments) {
    if (!arguments.has("--cost-fp") && !arguments.has("--cost-fn") && !arguments.has("--cost-tp") &&
        !arguments.has("--cost-tn")) {
        return;
    }
    if (!terms.costs && !(arguments.has("--cost-fp") && arguments.has("--cost-fn"))) {
        throw InputError("A cost table needs the cost of both errors.", "Give --cost-fp and --cost-fn.");
    }
    CostTable costs = terms.costs.value_or(CostTable::ofErrors(0, 0));
    if (costs.actions.size() != 2) {
        throw InputError(
            "The cost options describe two actions, and this study has more. Edit its cost table instead.");
    }
    const auto set = [&](double& cost, const char* name) { cost = arguments.number(name).value_or(cost); };
    set(costs.actions[0].price.ifEvent, "--cost-fn");
    set(costs.actions[0].price.ifNoEvent, "--cost-tn");
    set(costs.actions[1].price.ifEvent, "--cost-tp");
    set(costs.actions[1].price.ifNoEvent, "--cost-fp");
    costs.widenRanges();
    terms.costs = costs;
}

void applyTerms(Terms& terms, const Arguments& arguments) {
    if (arguments.has("--bins")) {

        terms = withScheme(terms, BinScheme::parse(arguments.text("--bins")));
    }
    if (const std::string held = arguments.text("--hold"); !held.empty()) {
        terms.heldBins.clear();
        for (const std::string_view index : held == "none" ? std::vector<std::string_view>() : split(held, ',')) {
            terms.heldBins.insert(parseWhole(index, "--hold"));
        }
    }
    for (const GateLimit& limit : kGateLimits) {
        const bool isWaived =
            limit.range == GateLimit::Range::ShareOrNone && arguments.text(optionFor(limit.key)) == "none";
        terms.gates.*limit.value =
            isWaived ? kInfinity : arguments.number(optionFor(limit.key)).value_or(terms.gates.*limit.value);
    }
    for (const std::string& slice : arguments.all("--accept-slice")) {
        terms.slices.accepted[slice] = arguments.text("--accept-reason");
    }
    std::ranges::copy(arguments.all("--after-outcome"),
                      std::inserter(terms.slices.afterOutcome, terms.slices.afterOutcome.end()));
    applyCosts(terms, arguments);
    if (arguments.text("--threshold") == "best") {
        if (!terms.costs) {
            throw InputError("The best threshold depends on the costs.", "Give --cost-fp and --cost-fn.");
        }
        terms.setRule(CohortMinimumRule{});
        terms.rule.tie = Tie::Upper;
    } else if (const auto threshold = arguments.number("--threshold")) {
        terms.setRule(ChosenRule{{*threshold}});
    }
    terms.check();
}

} // namespace

void applyImportOptions(ImportSettings& settings, const Arguments& arguments) {
    if (arguments.has("--count")) {
        settings.label.clear();
    }
    for (const ImportField& field : kImportFields) {
        if (arguments.has(optionFor(field.key))) {
            settings.*field.text = arguments.text(optionFor(field.key));
        }
    }
    if (arguments.has("--id")) {
        settings.id = arguments.all("--id");
    }
    if (arguments.has("--scale")) {
        settings.scale = kScaleNames.parse(arguments.text("--scale"), "--scale");
    }
    if (arguments.has("--date-order")) {
        settings.dateOrder = kDateOrderNames.parse(arguments.text("--date-order"), "--date-order");
    }
    std::ranges::copy(arguments.all("--where"), std::back_inserter(settings.where));
    settings.isNew |= arguments.has("--by") || arguments.has("--where");
    settings.reverse |= arguments.has("--reverse");
    settings.skipInvalid |= arguments.has("--skip-invalid");
    settings.onePerEntity |= arguments.has("--one-per-entity");
}

std::vector<Option> withStudyOptions(std::vector<Option> own) {
    std::string group = "Columns and rows";
    const auto add = [&](const std::string& name, const char* value, const std::string& help,
                         Occurs occurs = Occurs::Optional) { own.push_back({name, value, help, occurs, group}); };
    for (const ImportField& field : kImportFields) {
        add(optionFor(field.key), "NAME", std::string(field.help));
    }
    add("--id", "NAME", "Column of ids, or none; repeat it for a key of several columns", Occurs::Repeated);
    add("--scale", "SCALE", "What the scores are: probability (default), percent, logit or raw");
    add("--reverse", "", "A higher score means less risk: points, or the probability of no event");
    add("--date-order", "ORDER", "day-first or month-first, where the dates do not show it");
    add("--where", "C=V", "Keep only such rows; also != < <= > >=; may repeat", Occurs::Repeated);
    add("--skip-invalid", "", "Drop and count bad rows, which are otherwise an error");
    add("--one-per-entity", "", "Keep one row of each entity, picked blind to the outcome");

    group = "Bins and gates";
    add("--bins", "SCHEME", "uniform:N (default uniform:10), quantile:N, auto, or edges such as 0,0.2,1");
    add("--hold", "LIST", "Bins that get no decision, numbered from 0, such as 0,9; or none");
    for (const GateLimit& limit : kGateLimits) {
        add(optionFor(limit.key), "N",
            std::string(limit.label) + " (default " + format::exact(Gates{}.*limit.value) +
                (limit.range == GateLimit::Range::ShareOrNone ? "), or none" : ")"));
    }
    add("--after-outcome", "NAME", "A column known only after the outcome, so not searched for slices; may repeat",
        Occurs::Repeated);
    add("--accept-slice", "TEXT", "Accept the slice with this description as it is; may repeat", Occurs::Repeated);
    add("--accept-reason", "TEXT", "Why those slices are accepted");

    group = "Calibrator";
    add("--calibrate", "METHOD", "platt, temperature, beta, isotonic, or none");
    add("--fit", "COHORT", "A second cohort to fit it on, read with the same columns");
    add("--fit-share", "SHARE", "Or the share of this cohort to set aside for it, such as 0.5");

    group = "Costs";
    add("--cost-fp", "N", "Cost of acting when there is no event");
    add("--cost-fn", "N", "Cost of not acting when there is one");
    add("--cost-tp", "N", "Cost of acting on an event (default 0)");
    add("--cost-tn", "N", "Cost of rightly not acting (default 0)");
    add("--threshold", "T|best", "Override the cost model's threshold; best is the cohort minimum");
    return own;
}

Study studyFrom(const std::string& path, const Arguments& arguments) {
    const FileKind kind = kindOfFile(path);
    if (kind == FileKind::Contract) {
        throw inFile(path,
                     InputError("This is a contract, not a cohort or a study.", "See it with calibrant-cli verify."));
    }
    Study study = kind == FileKind::Study ? loadStudy(path) : Study{{path, {}}, {}};
    study.cohort.settings.asksAboutWeight = kind == FileKind::Cohort;
    applyImportOptions(study.cohort.settings, arguments);
    applyCalibrator(study, arguments);
    applyTerms(study.terms, arguments);
    return study;
}

CohortPtr loadCohort(const CohortSource& source, const ReadOptions& options) {
    Progress progress;
    const auto cohort = std::make_shared<Cohort>(readCohort(source, progress, options));
    cohort->requireUsable();
    if (const auto skipped = static_cast<double>(cohort->findings.badRowCount()); skipped > 0) {
        std::cerr << "Skipped " << format::counted(skipped, "bad row") << ":\n"
                  << cohort->findings.describeBadRows() << '\n';
        if (const auto objection = objectionToSkipping(*cohort)) {
            std::cerr << kDangerOfSkipping << ' ' << objection->what() << '\n' << objection->optionHint() << '\n';
        }
    }
    for (const std::string& doubt : cohort->doubts) {
        std::cerr << doubt << '\n';
    }
    return cohort;
}

Evidence loadEvidence(const Study& study, const ReadOptions& options) {
    Progress progress;
    const CohortPtr cohort = loadCohort(study.cohort, options);
    for (const std::string& name : study.terms.slices.afterOutcome) {
        if (std::ranges::count(cohort->columns, name) == 0) {
            std::cerr << "No column is named exactly " << inQuotes(name)
                      << ", so naming it as known after the outcome changes nothing.\n";
        }
    }
    return measure(cohort, study.calibrator, progress);
}

} // namespace calibrant::cli
