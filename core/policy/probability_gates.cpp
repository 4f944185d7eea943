#include "policy/probability_gates.h"

#include "base/format.h"
#include "policy/bin_status.h"
#include "policy/calibration_line.h"
#include "policy/verdict.h"
#include "policy/version1_rules.h"

namespace calibrant {
namespace {

using format::amount;
using format::counted;
using format::percent;

std::vector<std::size_t> placesWith(BinStatus status, const std::vector<Bin>& bins) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        if (bins[i].status == status) {
            found.push_back(i);
        }
    }
    return found;
}

class ProbabilityJudge {
public:
    ProbabilityJudge(const Report& report, const EvaluationTerms& terms, const ResolvedPolicy* policy)
        : report_(report), terms_(terms), policy_(policy), gates_(terms.gates) {}

    Qualification run() {
        result_.regret = policy_ != nullptr ? regretOf(report_, *policy_) : std::nullopt;
        binSupport();
        actionSupport();
        events();
        gap();
        bias();
        brier();
        resolution();
        regret();
        noteWhatHadNothingToJudge();
        return result_;
    }

    std::vector<Failure> errorsShown(const std::optional<Regret>& regret) {
        result_.regret = regret;
        gap();
        bias();
        std::erase_if(result_.failures, std::not_fn(&Failure::showsError));
        return result_.failures;
    }

private:
    void fail(Failure failure) { result_.failures.push_back(std::move(failure)); }

    /// A gate that found no fault because it had too few rows to look at has not been passed.
    void noteWhatHadNothingToJudge() {
        const auto has = [&](BinStatus status) { return !binsThatAre(status).empty(); };
        if (has(BinStatus::Thin) || (!has(BinStatus::Ok) && !has(BinStatus::Weak))) {
            result_.unchecked.push_back(Gate::Gap);
        }
        if (report_.decided().rows < gates_.minSupport) {
            result_.unchecked.push_back(Gate::Bias);
        }
        if (report_.decided().rows == 0) {
            result_.unchecked.push_back(Gate::Support);
        }
    }

    [[nodiscard]] std::vector<std::size_t> binsThatAre(BinStatus status) const {
        return placesWith(status, report_.bins);
    }

    [[nodiscard]] std::string labelsOf(const std::vector<std::size_t>& bins) const {
        std::vector<std::string> labels;
        for (std::size_t i = 0; i < std::min<std::size_t>(bins.size(), 3); ++i) {
            labels.push_back(report_.bins[bins[i]].label());
        }
        const auto more = static_cast<double>(bins.size() - labels.size());
        return join(labels) + (more > 0 ? " and " + counted(more, "more bin") : "");
    }

    void binSupport() {
        const std::string needed = counted(gates_.minSupport, "row");
        if (const auto empty = binsThatAre(BinStatus::Empty); !empty.empty()) {
            fail({Gate::Support,
                  "No rows have a score in " + labelsOf(empty) + ", so nothing supports a decision there.",
                  "A bin needs " + needed + ": hold these scores, or collect rows there.", Failure::Cause::EmptyBins,
                  empty});
        }
        if (const auto thin = binsThatAre(BinStatus::Thin); !thin.empty()) {
            const std::string rows = thin.size() == 1 ? " has only " + counted(report_.bins[thin[0]].sums.rows, "row")
                                                      : " have too few rows";
            fail({Gate::Support, labelsOf(thin) + rows + " to support a decision; a bin needs " + needed + ".",
                  "Merge such bins with their neighbours, hold these scores, or collect more rows.",
                  Failure::Cause::ThinBins, thin});
        }
    }

    [[nodiscard]] bool reachesAnOpenBin(std::size_t action) const {
        const std::vector<double>& cuts = terms_.rule.thresholds;
        const double from = action == 0 ? 0 : cuts[action - 1];
        const double to = action == cuts.size() ? kInfinity : cuts[action];
        return from < to && std::ranges::any_of(
                                report_.bins,
                                [&](const Bin& bin) {
                                    const bool startsInTime = from < bin.upper || (bin.isLast && from == bin.upper);
                                    return bin.status != BinStatus::Held && startsInTime && to > bin.lower;
                                });
    }

    void actionSupport() {
        for (std::size_t i = 0; policy_ != nullptr && i < report_.ranges.size(); ++i) {
            if (report_.ranges[i].rows < gates_.minSupport && reachesAnOpenBin(i)) {
                fail({Gate::Support,
                      "The action " + inQuotes(policy_->costs.actions[i].name) + " rests on " +
                          counted(report_.ranges[i].rows, "row") + " and needs " + amount(gates_.minSupport) + ".",
                      "Put a bin edge at the threshold and hold that side.",
                      Failure::Cause::ThinAction,
                      {},
                      i});
            }
        }
    }

    void events() {
        const Sums decided = report_.decided();
        if (std::min(decided.events, decided.nonEvents()) < gates_.minEvents) {
            fail({Gate::Events,
                  "The rows not held have " + counted(decided.events, "event") + " and " +
                      counted(decided.nonEvents(), "non-event") + "; each needs " + amount(gates_.minEvents) + ".",
                  decided.rows == 0 && policy_ != nullptr && !policy_->group.empty()
                      ? "To hold a whole group, leave it out of the policy's members."
                      : "Collect more labelled rows."});
        }
    }

    void resolution() {
        if (report_.checks.belowResolution > 0 && terms_.numeric.belowResolution == BelowResolution::Hold) {
            fail({Gate::Resolution,
                  "The probability of " + counted(report_.checks.belowResolution, "row") + " is between 0 and " +
                      format::exact(terms_.numeric.resolution) + ", too small to compute with.",
                  "Treat such probabilities as zero, which a study calls below_resolution."});
        }
    }

    /// What the errors that are shown cost, as a sentence to follow a finding.
    [[nodiscard]] std::string loss() const { return result_.regret ? ' ' + describeLoss(*result_.regret) : ""; }

    void gap() {
        if (const auto bins = binsThatAre(BinStatus::Miscalibrated); !bins.empty()) {
            const Bin& worst = worstOf(report_.bins, bins);
            const auto others = static_cast<double>(bins.size() - 1);
            fail({Gate::Gap,
                  "In " + worst.label() + ' ' + describeError(worst.sums, gates_) +
                      (others > 0 ? " It is wrong in " + counted(others, "more bin") + " too." : "") + loss(),
                  "Recalibrate the model, or hold these scores.", Failure::Cause::MiscalibratedBins, bins});
        }
        if (const auto bins = binsThatAre(BinStatus::Inconclusive); !bins.empty()) {
            const Bin& worst =
                report_.bins[std::ranges::max(bins, {}, [&](auto i) { return report_.bins[i].sums.gap(); })];
            const auto others = static_cast<double>(bins.size() - 1);
            fail({Gate::Gap,
                  "In " + worst.label() + ' ' + describeError(worst.sums, gates_) + " With " +
                      counted(worst.sums.rows, "row") + ", the true gap may be within that" +
                      (others > 0 ? "; so too in " + counted(others, "more bin") + '.' : "."),
                  "Merge such bins with their neighbours, or collect more rows.", Failure::Cause::InconclusiveBins,
                  bins});
        }
    }

    /// The one whose error is furthest beyond chance.
    [[nodiscard]] const Bin& worstOf(const std::vector<Bin>& bins, const std::vector<std::size_t>& wrong) const {
        return bins[std::ranges::max(
            wrong, {}, [&](std::size_t i) { return surpriseOf(bins[i].sums, report_.weighting, gates_); })];
    }

    void bias() {
        const std::vector<std::size_t> wrong = placesWith(BinStatus::Miscalibrated, report_.bands);
        const auto failWith = [&](const std::string& finding) {
            fail({Gate::Bias, finding + loss(), "Recalibrate the model; other bins will not mend this.",
                  Failure::Cause::BeyondChance});
        };
        if (gates_.version == 1) {
            if (const auto rows = version1::biasedRowsOf(report_, gates_)) {
                failWith("For " + counted(rows->rows, "row") + ' ' + describeError(*rows, gates_));
            }
        } else if (!wrong.empty()) {
            const Bin& worst = worstOf(report_.bands, wrong);
            failWith("For the " + counted(worst.sums.rows, "row") + " from " + format::edge(worst.lower) + " to " +
                     format::edge(worst.upper) + ' ' + describeError(worst.sums, gates_));
        } else if (const auto error = errorOfLine(report_, gates_)) {
            failWith("Over all scores, a prediction of " + percent(error->predicted) + " stands for a risk of about " +
                     percent(error->fitted) + ". " + describeOdds(error->predicted, error->fitted, gates_));
        }
    }

    void brier() {
        const Figure& brier = report_.metrics.brier;
        const double baseline = report_.all.eventRate() * (1 - report_.all.eventRate());
        const auto failWith = [&](const std::string& finding, double limit) {
            const double radius = (brier.value - brier.interval.low) * zBeyondChance(report_.peers) / kZ95;
            fail({Gate::Brier, "The Brier score is " + format::probability(brier.value) + finding,
                  "Check that the score is the probability of this event, or improve the model.",
                  brier.value - radius > limit && baseline > 0 ? Failure::Cause::BeyondChance : Failure::Cause::Other});
        };
        if (exceeds(brier.value, gates_.maxBrier)) {
            failWith(", over the limit of " + format::exact(gates_.maxBrier) + '.',
                     std::min(gates_.maxBrier, baseline));
        } else if (report_.all.rows > 0 && !exceeds(baseline, brier.value)) {
            failWith(", no better than the " + format::probability(baseline) + " of always forecasting the base rate.",
                     baseline);
        }
    }

    void regret() {
        const auto& regret = result_.regret;
        if (!regret || std::isinf(gates_.maxRegret)) {
            result_.unchecked.push_back(Gate::Regret);
        } else if (regret->isCostly(gates_.maxRegret)) {
            fail({Gate::Regret, describeRegret(*regret, *policy_) + " The limit is " + percent(gates_.maxRegret) + '.',
                  "Recalibrate the model.", Failure::Cause::BeyondChance});
        } else if (!regret->passes(gates_.maxRegret)) {
            fail({Gate::Regret,
                  describeRegret(*regret, *policy_) + " That is too loose a bound to sign on: it takes " +
                      describeMoreEvents(*regret, gates_.maxRegret) + " to settle it.",
                  "The bound must be within " + percent(2 * gates_.maxRegret) + ", and the estimate, now " +
                      percent(regret->shareOf(regret->estimate)) + ", within " + percent(gates_.maxRegret) +
                      ". Collect more labelled rows, or sign with a wider limit (max_regret), which approvers will "
                      "see."});
        }
    }

    const Report& report_;
    const EvaluationTerms& terms_;
    const ResolvedPolicy* policy_;
    const Gates& gates_;
    Qualification result_;
};

} // namespace

Qualification judgeProbabilities(const Report& report, const EvaluationTerms& terms, const ResolvedPolicy* policy) {
    return ProbabilityJudge(report, terms, policy).run();
}

std::vector<Failure> errorsInPooledRows(const Report& report, const EvaluationTerms& terms,
                                        const std::optional<Regret>& regret) {
    return ProbabilityJudge(report, terms, nullptr).errorsShown(regret);
}

} // namespace calibrant
