#include "evidence/preview.h"

#include "base/numbers.h"
#include "evidence/columns.h"
#include "evidence/read_cohort.h"
#include "evidence/reduction.h"

#include <numeric>

namespace calibrant {
namespace {

constexpr std::size_t kPreviewRows = 500;
constexpr std::size_t kPreviewCells = 200'000;

/// What a column's first cells look like. A few odd cells do not change the verdict.
struct Contents {
    bool isTwoValued = false;
    bool isZeroOrOne = false;
    bool isProbability = false;
    bool isDate = false;
    bool isNumber = false;
};

Contents contentsOf(const Preview& preview, std::size_t column) {
    std::map<std::string, double> counts;
    double filled = 0;
    double inRange = 0;
    double dates = 0;
    double numbers = 0;
    for (const TextRow& row : preview.rows) {
        const std::string& cell = row[column];
        if (!isMissing(cell)) {
            ++filled;
            ++counts[labelKey(cell)];
            inRange += within(NumberReader().read(cell).value_or(kUndefined), 0, 1) ? 1 : 0;
            numbers += NumberReader().read(cell) ? 1 : 0;
            DateReader reader;
            dates += !NumberReader().read(cell) && (reader.read(cell) || reader.seen().monthFirst) ? 1 : 0;
        }
    }
    std::vector<double> commonest{0, 0};
    std::ranges::transform(counts, std::back_inserter(commonest), [](const auto& entry) { return entry.second; });
    std::ranges::sort(commonest, std::greater());
    const auto most = [&](double count) { return count > 0.8 * filled; };
    const bool isZeroOrOne =
        most(counts["0"] + counts["1"] + counts["true"] + counts["false"] + counts["yes"] + counts["no"]);
    return {most(commonest[0] + commonest[1]) && (isZeroOrOne || !most(inRange)), isZeroOrOne,
            most(inRange) && !isZeroOrOne, most(dates), most(numbers)};
}

bool mentions(const std::string& column, std::string_view words) {
    const std::string key = columnKey(column);
    return std::ranges::any_of(split(words, ' '),
                               [&](std::string_view word) { return key.find(word) != std::string::npos; });
}

/// The first list that is not empty decides, and only if it has one column.
std::string theOnly(const std::vector<std::vector<std::string>>& lists) {
    const auto first = std::ranges::find_if_not(lists, &std::vector<std::string>::empty);
    return first != lists.end() && first->size() == 1 ? first->front() : "";
}

void forgetAbsentColumns(Reading& reading, const std::vector<std::string>& columns) {
    const auto isAbsent = [&](const std::string& name) {
        return std::ranges::none_of(columns,
                                    [&](const std::string& column) { return columnKey(column) == columnKey(name); });
    };
    for (std::string* name : {&reading.score, &reading.label, &reading.entity, &reading.time, &reading.weight,
                              &reading.count, &reading.events, &reading.by}) {
        if (isAbsent(*name)) {
            name->clear();
        }
    }
    std::erase_if(reading.id, [&](const std::string& name) { return name != kNoId && isAbsent(name); });
}

} // namespace

Preview previewOf(const CohortSource& source, Progress& progress) {
    try {
        TableOptions options = tableOptionsFor(source);
        options.anySheet = true;
        const auto table = openTable(options, progress);
        Preview preview{table->sheets(), table->sheet(), table->columns(), {}, {}};
        std::vector<std::size_t> all(preview.columns.size());
        std::iota(all.begin(), all.end(), 0);
        table->select(all);
        const std::size_t wanted = std::min(kPreviewRows, kPreviewCells / std::max<std::size_t>(1, all.size()));
        Batch batch;
        for (int batches = 0; batches < 8 && preview.rows.size() < wanted && table->next(batch); ++batches) {
            for (std::size_t i = 0; i < batch.rows() && preview.rows.size() < wanted; ++i) {
                TextRow& row = preview.rows.emplace_back();
                std::ranges::transform(batch.row(i), std::back_inserter(row),
                                       [](std::string_view cell) { return std::string(cell.substr(0, 200)); });
                preview.lines.push_back(batch.lines[i]);
            }
        }
        return preview;
    } catch (const InputError& error) {
        throw inFile(source.path, error);
    }
}

std::vector<std::string> columnsOfScores(const Preview& preview, Scale scale) {
    std::vector<std::string> found;
    for (std::size_t i = 0; i < preview.columns.size(); ++i) {
        const Contents contents = contentsOf(preview, i);
        if (!preview.columns[i].empty() && contents.isNumber &&
            (scale != Scale::Probability || contents.isProbability || contents.isZeroOrOne)) {
            found.push_back(preview.columns[i]);
        }
    }
    return found;
}

Proposal proposeReading(const Preview& preview, Reading reading) {
    const std::vector<std::string>& columns = preview.columns;
    forgetAbsentColumns(reading, columns);
    reading.sheet = preview.sheet;
    if (isReduction(columns)) {
        // The query has settled all the rest.
        Reading kept;
        kept.encoding = reading.encoding;
        kept.sheet = reading.sheet;
        kept.skipInvalid = reading.skipInvalid;
        return {readingOfReduction(kept, columns), true};
    }
    std::vector<Contents> contents;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        contents.push_back(contentsOf(preview, i));
    }
    const auto those = [&](bool Contents::* looksRight, std::string_view words = "") {
        std::vector<std::string> found;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (contents[i].*looksRight && !columns[i].empty() && mentions(columns[i], words)) {
                found.push_back(columns[i]);
            }
        }
        return found;
    };
    const std::vector<std::string> scores = columnsNamedFor(Role::Score, columns);
    const std::vector<std::string> labels = columnsNamedFor(Role::Label, columns);
    const std::vector<std::string> ids = columnsNamedFor(Role::Id, columns);
    const bool isNew = reading.score.empty();
    if (isNew) {
        reading.score =
            theOnly({scores, those(&Contents::isProbability, "prob score pred risk"), those(&Contents::isProbability)});
        reading.time = theOnly({those(&Contents::isDate)});
    }
    if (reading.label.empty() && reading.count.empty()) {
        reading.label = theOnly(
            {labels, those(&Contents::isTwoValued, "label outcome result target event actual fraud default churn"),
             those(&Contents::isZeroOrOne), those(&Contents::isTwoValued)});
    }
    if (reading.id.empty() && ids.size() == 1 && reading.count.empty()) {
        reading.id = ids;
    }
    const bool mayBeWeighted = std::ranges::any_of(
        columns, [](const std::string& column) { return mentions(column, "weight") || columnKey(column) == "w"; });
    return {reading, scores.size() == 1 && labels.size() == 1 && ids.size() <= 1 && !mayBeWeighted &&
                         preview.sheets.size() <= 1};
}

} // namespace calibrant
