#include "fuzz/targets.h"

#include "cohort/read_cohort.h"
#include "cohort/row_filter.h"
#include "contract/server.h"
#include "contract/summary.h"
#include "study/analysis.h"
#include "support/fixtures.h"
#include "support/workbook_writer.h"

#include <sys/mman.h>
#include <unistd.h>

namespace calibrant::fuzz {
namespace {

void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

/// Runs a reader whose only allowed way to fail is an InputError with something to say.
void mayRefuse(const std::function<void()>& read) {
    try {
        read();
    } catch (const InputError& error) {
        require(*error.what() != '\0');
    }
}

std::string pathHolding(std::string_view bytes) {
    static const int file = memfd_create("fuzz", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
    return "/proc/self/fd/" + std::to_string(file);
}

/// The evidence's id, or nothing if the file is refused.
std::string idOf(const std::string& path, std::size_t blockBytes) {
    ImportSettings settings;
    settings.skipInvalid = true;
    try {
        Progress progress;
        const Evidence evidence =
            measure(std::make_shared<Cohort>(readCohort({path, settings}, progress, {false, blockBytes})), progress);
        Terms terms;
        terms.costs = CostTable::ofErrors(12, 80);
        terms.bins = BinScheme::parse("quantile:3");
        require(price(evidence, terms, {}).report.decided().rows == evidence.cohort->rows);
        return evidence.id + std::to_string(evidence.skipped());
    } catch (const InputError&) {
        return {};
    }
}

/// Delimited text, JSON Lines and gzip, through to a priced report.
void table(std::string_view bytes) {
    const std::string path = pathHolding(bytes);
    require(idOf(path, 5) == idOf(path, 100'000));
}

/// A sheet's XML, then after a NUL its shared strings, then its styles.
void sheet(std::string_view bytes) {
    std::vector<std::string_view> parts = split(bytes, '\0');
    parts.resize(3);
    idOf(pathHolding(
             test::workbookOf({{"Sheet1", std::string(parts[0])}}, std::string(parts[1]), std::string(parts[2]))),
         100'000);
}

void cell(std::string_view bytes) {
    NumberReader numbers({bytes.size() % 2 == 0, bytes.size() % 3 == 0});
    DateReader dates;
    require(std::isfinite(numbers.read(bytes, bytes.size() % 5 == 0).value_or(0)));
    dates.read(bytes);
    mayRefuse([&] { std::ignore = RowFilter(bytes).keeps(labelKey(bytes.substr(bytes.size() / 2)), numbers, dates); });
}

/// As an envelope, and as a payload that a trusted key has signed, so that all that follows the signatures is reached.
void envelope(std::string_view bytes) {
    mayRefuse([&] { Envelope::parse(bytes); });
    mayRefuse([&] {
        const Contract contract = Contract::parse(bytes);
        faultAt(contract, contract.notBefore);
        summarize(contract);
        std::ignore = DecisionEngine(contract).decide({{}, 0.3, "north"});
    });
}

void study(std::string_view bytes) {
    mayRefuse([&] {
        const Study read = parseStudy(bytes, "/s.json");
        require(parseStudy(studyText(read, "/s.json"), "/s.json").terms == read.terms);
        static const Evidence evidence = [] {
            ImportSettings settings;
            settings.by = "region";
            return test::evidenceOfText("score,label,region\n0,0,north\n0.3,1,north\n0.3,0,south\n1,1,south\n",
                                        settings);
        }();
        price(evidence, read.terms, {});
    });
}

void trust(std::string_view bytes) {
    mayRefuse([&] {
        const Trust read = Trust::parse(bytes);
        require(read.isOneKey || Trust::parse(read.text()).text() == read.text());
    });
}

} // namespace

const std::map<std::string, Target>& targets() {
    static const std::map<std::string, Target> all{{"table", table},       {"sheet", sheet}, {"cell", cell},
                                                   {"envelope", envelope}, {"study", study}, {"trust", trust}};
    return all;
}

} // namespace calibrant::fuzz
