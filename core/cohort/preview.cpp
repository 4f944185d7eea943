#include "cohort/preview.h"

#include "cohort/column_values.h"
#include "cohort/columns.h"
#include "cohort/read_cohort.h"
#include "cohort/repeats.h"

#include <numeric>

namespace calibrant {
namespace {

constexpr std::size_t kPreviewRows = 500;
constexpr std::size_t kSampleRows = 5'000;
constexpr std::size_t kPreviewCells = 200'000;

/// With every column selected, and a preview of no rows yet.
std::pair<std::unique_ptr<Table>, Preview> openForPreview(const CohortSource& source, Progress& progress) {
    TableOptions options = tableOptionsFor(source);
    options.anySheet = true;
    auto table = openTable(options, progress);
    Preview preview{table->sheets(), table->sheet(), table->columns(), {}, {}};
    std::vector<std::size_t> all(preview.columns.size());
    std::iota(all.begin(), all.end(), 0);
    table->select(all);
    return {std::move(table), std::move(preview)};
}

std::size_t rowsThatFit(const Preview& preview) {
    return kPreviewCells / std::max<std::size_t>(1, preview.columns.size());
}

TextRow textOf(const Batch& batch, std::size_t row) {
    TextRow text;
    std::ranges::transform(batch.row(row), std::back_inserter(text),
                           [](std::string_view cell) { return std::string(cell.substr(0, 200)); });
    return text;
}

/// Tells the first rows with each value of a column, until it proves to have many values.
class RareValues {
public:
    explicit RareValues(std::size_t column) : column_(column) {}

    bool isRare(std::span<const std::string_view> row) {
        if (seen_.size() > kValues) {
            return false;
        }
        const auto known = std::ranges::find(seen_, row[column_], &Seen::first);
        return ++(known != seen_.end() ? *known : seen_.emplace_back(row[column_], 0)).second <= kRowsOfEach;
    }

private:
    using Seen = std::pair<std::string, std::size_t>;
    static constexpr std::size_t kValues = 6;
    static constexpr std::size_t kRowsOfEach = 20;

    std::size_t column_;
    std::vector<Seen> seen_;
};

std::vector<RareValues> watchedColumns(const std::vector<std::string>& columns) {
    std::vector<RareValues> watched;
    for (const Role role : {Role::Score, Role::Label, Role::Weight, Role::Event}) {
        for (const std::string& name : columnsNamedFor(role, columns)) {
            if (watched.size() < 16) {
                watched.emplace_back(std::ranges::find(columns, name) - columns.begin());
            }
        }
    }
    return watched;
}

} // namespace

Preview previewOf(const CohortSource& source, Progress& progress) {
    try {
        auto [table, preview] = openForPreview(source, progress);
        const std::size_t wanted = std::min(kPreviewRows, rowsThatFit(preview));
        Batch batch;
        for (int batches = 0; batches < 8 && preview.rows.size() < wanted && table->next(batch); ++batches) {
            for (std::size_t i = 0; i < batch.rows() && preview.rows.size() < wanted; ++i) {
                preview.rows.push_back(textOf(batch, i));
                preview.lines.push_back(batch.lines[i]);
            }
        }
        return preview;
    } catch (const InputError& error) {
        throw inFile(source.path, error);
    }
}

Preview sampleOf(const CohortSource& source, Progress& progress) {
    auto opened = openForPreview(source, progress);
    Preview& sample = opened.second;
    const std::size_t wanted = std::clamp<std::size_t>(rowsThatFit(sample), 200, kSampleRows);
    std::vector<RareValues> watched = watchedColumns(sample.columns);
    // The rows whose lines have the lowest hashes, which no order or rhythm of the file can bias.
    std::map<std::uint64_t, std::pair<std::uint64_t, TextRow>> drawn;
    std::map<std::uint64_t, TextRow> byLine;
    const auto take = [&](const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            const std::uint64_t line = batch.lines[row];
            if (std::ranges::count_if(watched, [&](RareValues& each) { return each.isRare(batch.row(row)); }) > 0) {
                byLine.emplace(line, textOf(batch, row));
            } else if (const std::uint64_t hash = stableHash({}, line);
                       drawn.size() < wanted || hash < drawn.rbegin()->first) {
                drawn.try_emplace(hash, line, textOf(batch, row));
                if (drawn.size() > wanted) {
                    drawn.erase(std::prev(drawn.end()));
                }
            }
        }
    };
    opened.first->scan(progress, [&](const Batch& batch) { return [&] { take(batch); }; });
    for (auto& [hash, row] : drawn) {
        byLine.insert(std::move(row));
    }
    for (auto& [line, row] : byLine) {
        sample.lines.push_back(line);
        sample.rows.push_back(std::move(row));
    }
    return std::move(sample);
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

} // namespace calibrant
