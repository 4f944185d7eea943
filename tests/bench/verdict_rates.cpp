// Measures how often the verdict says each thing, on synthetic cohorts whose true regret is known. docs/rules.md gives
// its results.

#include "insight/group_findings.h"
#include "policy/calibration_line.h"
#include "study/bin_edits.h"
#include "support/fixtures.h"
#include "support/known_risks.h"

#include <cstdio>

using namespace calibrant;
using namespace calibrant::test;

namespace {

struct VerdictCounts {
    double cohorts = 0;
    std::array<double, 3> verdicts{};
    double lineErrors = 0;
};

std::function<double(double)> errorOfKind(int kind, double centre, double threshold) {
    const auto bump = [at = logit(threshold)](double x) { return std::exp(-2 * (x - at) * (x - at)); };
    return [=](double x) {
        return std::array{0.0,     0.0,     0.0, 0.25, -0.25, 0.7, -0.7, -0.36 * (x - centre), 0.4 * (x - centre),
                          bump(x), -bump(x)}
            .at(kind);
    };
}

void count(VerdictCounts& counts, const Analysis& analysis) {
    ++counts.cohorts;
    ++counts.verdicts.at(static_cast<std::size_t>(analysis.qualification.verdict()));
    counts.lineErrors += errorOfLine(analysis.report, analysis.terms->gates) ? 1 : 0;
}

void countOneCohort(std::map<std::string, VerdictCounts>& table, int kind, std::mt19937_64& random) {
    const double centre = std::uniform_real_distribution(-6.0, -1.0)(random);
    const double spread = std::uniform_real_distribution(1.0, 2.0)(random);
    const double threshold = expit(centre + spread * std::uniform_real_distribution(0.0, 1.5)(random));
    const KnownRisks model = KnownRisks::of(centre, spread, errorOfKind(kind, centre, threshold));
    const double events = 100 * std::pow(50, std::uniform_real_distribution()(random));
    const Evidence evidence =
        drawCohort({model}, static_cast<int>(events / model.expectedEvents()), Sampling::All, random).evidence;
    const Terms terms = termsWithCosts(threshold, 1 - threshold);
    const Analysis automatic = price(evidence, withBins(terms, "auto"), now());
    const auto [modelled, least] = model.modelAndLeastCost(policyOf(automatic).costs);
    if (kind < 3) {
        const std::string size = events < 500 ? "100 to 499" : (events < 1000 ? "500 to 999" : "over 1,000");
        const Analysis tenths = price(evidence, terms, now());
        count(table["calibrated, " + size + " events"], automatic);
        count(table["calibrated, " + size + " events, ten bins"], tenths);
        count(table["calibrated, " + size + " events, ten bins mended"],
              price(evidence, withBinsMended(terms, tenths.terms, tenths.report), now()));
    } else if (kind < 5) {
        count(table["odds out by 1.28 times"], automatic);
    } else if (kind == 7) {
        count(table["slope 0.64"], automatic);
    }
    for (const int percent : {5, 10}) {
        if (modelled > least * (1 + percent / 100.0)) {
            count(table["true regret over " + std::to_string(percent) + '%'], automatic);
        }
    }
}

} // namespace

int main() {
    std::mt19937_64 random(2027);
    std::map<std::string, VerdictCounts> table;
    for (int cohort = 0; cohort < 11'000; ++cohort) {
        countOneCohort(table, cohort % 11, random);
    }
    std::printf("%-52s cohorts qualified unproven  wrong  by the line\n", "");
    for (const auto& [name, counts] : table) {
        const double each = 100 / counts.cohorts;
        std::printf("%-52s %7.0f %8.1f%% %7.1f%% %5.1f%% %8.1f%%\n", name.c_str(), counts.cohorts,
                    each * counts.verdicts[0], each * counts.verdicts[1], each * counts.verdicts[2],
                    each * counts.lineErrors);
    }
    for (const CoverageDesign& design : kCoverageDesigns) {
        const BoundCoverage coverage = coverageOf(design, 1'000);
        std::printf("%-30s upper bound holds %5.1f%%, lower %5.1f%%; mean regret %.0f, mean upper bound %.0f\n",
                    design.name, 100 * coverage.upper, 100 * coverage.lower, coverage.trueRegret, coverage.upperBound);
    }
    int withWrongGroup = 0;
    int withSlice = 0;
    for (unsigned seed = 0; seed < 1'000; ++seed) {
        const Evidence grouped =
            drawCohort(std::vector(50, KnownRisks::of(-2, 1.4, errorOfKind(0, 0, 0.5))), 200, Sampling::All, random)
                .evidence;
        withWrongGroup +=
            isAnyGroupWrong(grouped, grouped.groups, price(grouped, termsWithCosts(12, 80), now())) ? 1 : 0;
        Progress progress;
        const std::string path = writeScratch(Accounts{.rows = 3'000, .seed = seed}.csv());
        withSlice += searchSlices(evidenceOfFile(path), {}, progress).found.empty() ? 0 : 1;
    }
    std::printf("Of 1,000 calibrated cohorts, %d had a wrong group among 50, and %d had a slice.\n", withWrongGroup,
                withSlice);
}
