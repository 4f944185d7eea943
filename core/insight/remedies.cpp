#include "insight/remedies.h"

#include "policy/signing_rules.h"
#include "study/bin_edits.h"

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
            holdBins();
            autoBins();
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
            autoBins();
        } else {
            recalibrate();
        }
        holdBins();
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

std::vector<Remedy> remediesFor(const Failure& failure, const Study& study, const Analysis& analysis, Instant now) {
    return Advisor(failure, study, analysis).run(now);
}

} // namespace calibrant
