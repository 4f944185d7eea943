#include "insight/remedies.h"

#include "base/format.h"
#include "policy/signing_rules.h"
#include "study/bin_edits.h"
#include "table/cells.h"

namespace calibrant {
namespace {

class Advisor {
public:
    Advisor(const Failure& failure, const Study& study, const Analysis& analysis)
        : failure_(failure), study_(study), analysis_(analysis) {}

    std::vector<Remedy> run(Instant now) {
        switch (failure_.gate) {
        case Gate::Support: support(); break;
        case Gate::Gap: gap(); break;
        case Gate::Coverage: coverage(); break;
        case Gate::Bias:
        case Gate::HeldOut: recalibrate(); break;
        case Gate::Unique: unique(); break;
        case Gate::Resolution:
            change("Treat them as zero").terms.numeric.belowResolution = BelowResolution::Zero;
            break;
        case Gate::Window: window(); break;
        case Gate::Mature: mature(now); break;
        case Gate::Fresh: fresh(now); break;
        case Gate::Brier: brier(); break;
        case Gate::Regret: regret(); break;
        case Gate::Slices: remedies_.push_back({"Look at the slice…", Remedy::Kind::ShowSlices}); break;
        case Gate::Events: break;
        }
        if (remedies_.empty()) {
            remedies_.push_back({"Use another cohort…", Remedy::Kind::OpenAnotherCohort});
        }
        return std::move(remedies_);
    }

private:
    Study& change(const std::string& label) {
        return remedies_.emplace_back(Remedy{label, Remedy::Kind::ChangeStudy, study_}).study;
    }

    void holdBins() {
        change(failure_.bins.size() == 1 ? "Hold scores in this bin" : "Hold these bins").terms =
            withBinsHeld(study_.terms, analysis_.terms, failure_.bins, true, failure_.group);
    }

    void autoBins() {
        if (study_.terms.bins.kind != BinScheme::Kind::Auto) {
            change("Use automatic bins").terms = withScheme(study_.terms, BinScheme::parse("auto"));
        }
    }

    [[nodiscard]] std::optional<std::size_t> memberAtFault() const {
        return failure_.group ? analysis_.policy()->memberIndex(*failure_.group) : std::nullopt;
    }

    void support() {
        if (!failure_.action) {
            mendBins();
            return;
        }
        const auto member = memberAtFault();
        const std::vector<double>& cuts =
            member ? analysis_.policy()->members[*member].rule.thresholds : analysis_.terms->rule.thresholds;
        const std::size_t action = *failure_.action;
        change("Hold that side").terms =
            withRangeHeld(study_.terms, analysis_.terms, action == 0 ? 0 : cuts[action - 1],
                          action == cuts.size() ? kInfinity : cuts[action], failure_.group);
    }

    void gap() {
        if (failure_.cause == Failure::Cause::InconclusiveBins) {
            mendBins();
        } else {
            recalibrate();
            holdBins();
        }
    }

    /// The first remedy mends every bin that needs it, not only those of this failure.
    void mendBins() {
        const Terms mended = withBinsMended(study_.terms, analysis_.terms, analysis_.report);
        holdBins();
        if (mended != remedies_.back().study.terms && mended != withEdgesFixed(study_.terms, analysis_.terms) &&
            mended != study_.terms) {
            change("Mend the bins").terms = mended;
            std::ranges::reverse(remedies_);
        }
        autoBins();
    }

    void regret() {
        if (failure_.showsError()) {
            recalibrate();
            return;
        }
        // With groups, the limit must do for each.
        double needed = 0;
        for (std::size_t i = 0; i < analysis_.report.parts().size(); ++i) {
            needed = std::max(
                needed,
                regretOf(analysis_.report.parts()[i], analysis_.policy()->parts()[i]).value_or(Regret{}).limitNeeded());
        }
        const double limit = std::ceil(100 * needed) / 100;
        change(limit > 1 ? "Waive the limit" : "Widen the limit to " + format::amount(std::round(100 * limit)) + '%')
            .terms.gates.maxRegret = limit > 1 ? kInfinity : limit;
        remedies_.push_back({"Use a larger cohort…", Remedy::Kind::OpenAnotherCohort});
    }

    void coverage() {
        if (const Terms released = withoutHolds(study_.terms); released != study_.terms) {
            change("Release the held bins").terms = released;
        }
        autoBins();
    }

    void recalibrate() { remedies_.push_back({"Recalibrate…", Remedy::Kind::Recalibrate}); }

    void list(RowSet rows) { remedies_.push_back({"List the rows", Remedy::Kind::ListRows, {}, rows}); }

    void brier() {
        if (analysis_.report.metrics.auc.value > 0.5) {
            recalibrate();
        }
        remedies_.push_back({"Check the columns…", Remedy::Kind::ChooseColumns});
    }

    /// A query's result has no ids or dates of its own rows. The remedy is another query.
    [[nodiscard]] bool hasItsRows() const { return study_.cohort.settings.scoreDigits == 0; }

    void unique() {
        if (!hasItsRows()) {
            return;
        }
        if (analysis_.report.checks.repeatedEntities.value_or(0) > 0) {
            change("Keep one row of each entity").cohort.settings.onePerEntity = true;
        }
        list(RowSet::Repeated);
        remedies_.push_back({"Choose the id columns…", Remedy::Kind::ChooseColumns});
    }

    void filterDates(Study& study, const char* comparison, Day day) const {
        study.cohort.settings.where.push_back(study_.cohort.settings.time + comparison + toText(day));
    }

    void window() {
        const auto& window = study_.terms.scope.window;
        const auto& dates = analysis_.report.checks.dates;
        if (!window || !dates) {
            return;
        }
        change("Widen the window").terms.scope.window = {std::min(window->from, dates->from),
                                                         std::max(window->to, dates->to)};
        if (!hasItsRows()) {
            return;
        }
        Study& filtered = change("Leave those rows out");
        filterDates(filtered, ">=", window->from);
        filterDates(filtered, "<=", window->to);
        list(RowSet::OutsideWindow);
    }

    void mature(Instant now) {
        const Day lastMature = dayOf(plusDays(now, -study_.terms.scope.horizonDays.value_or(0)));
        if (const auto& dates = analysis_.report.checks.dates; hasItsRows() && dates && dates->from <= lastMature) {
            Study& study = change("End on " + toText(lastMature));
            filterDates(study, "<=", lastMature);
            study.terms.scope.window = {std::min(study.terms.scope.window.value_or(*dates).from, lastMature),
                                        lastMature};
            list(RowSet::Immature);
        }
    }

    /// With room for a contract of the usual length.
    void fresh(Instant now) {
        const std::int64_t overdue = dayOf(now).number - dayOf(freshUntil(study_.terms).value_or(now)).number;
        change("Allow evidence this old").terms.gates.maxAgeDays +=
            static_cast<double>(overdue + kDefaultValidDays + 1);
        remedies_.push_back({"Use a newer cohort…", Remedy::Kind::OpenAnotherCohort});
    }

    const Failure& failure_;
    const Study& study_;
    const Analysis& analysis_;
    std::vector<Remedy> remedies_;
};

} // namespace

std::optional<Study> withCategoryHeld(Study study, const std::string& column, const std::string& category,
                                      const std::vector<std::string>& categories) {
    Terms& terms = study.terms;
    if (!terms.costs || (terms.groups && columnKey(terms.groups->column) != columnKey(column))) {
        return std::nullopt;
    }
    PolicyGroups groups{column, {}};
    for (const std::string& name : categories) {
        groups.members[name] = {};
    }
    groups = terms.groups.value_or(groups);
    groups.members.erase(category);
    study.cohort.settings.by = column;
    terms.groups = groups;
    return groups.members.empty() || groups.members.size() > kMaxMembers ? std::nullopt : std::optional(study);
}

std::vector<Remedy> remediesFor(const Failure& failure, const Study& study, const Analysis& analysis, Instant now) {
    return Advisor(failure, study, analysis).run(now);
}

} // namespace calibrant
