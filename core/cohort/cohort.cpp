#include "cohort/cohort.h"

#include "base/format.h"
#include "cohort/bad_rows.h"

#include <algorithm>
#include <filesystem>

namespace calibrant {

void TextColumn::shrink() {
    bytes_.shrink_to_fit();
    ends_.shrink_to_fit();
}

RowChunk RowChunk::rowsWhere(const std::function<bool(std::size_t)>& keep) const {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < size(); ++row) {
        if (keep(row)) {
            rows.push_back(row);
        }
    }
    const auto values = [&]<typename T>(const std::vector<T>& column) {
        std::vector<T> kept(column.empty() ? 0 : rows.size());
        for (std::size_t i = 0; i < kept.size(); ++i) {
            kept[i] = column[rows[i]];
        }
        return kept;
    };
    const auto texts = [&](const TextColumn& column) {
        TextColumn kept;
        for (std::size_t i = 0; column.size() > 0 && i < rows.size(); ++i) {
            kept.append(column[rows[i]]);
            kept.endText();
        }
        kept.shrink();
        return kept;
    };
    return {values(scores), values(outcomes), values(lines), values(weights), values(counts),
            values(days),   values(groups),   texts(ids),    texts(entities)};
}

std::size_t Cohort::size() const {
    std::size_t rows = 0;
    for (const RowChunk& chunk : chunks) {
        rows += chunk.size();
    }
    return rows;
}

std::size_t Cohort::lastLine() const {
    std::uint32_t last = 0;
    for (const RowChunk& chunk : chunks) {
        last = std::max(last, std::ranges::max(chunk.lines));
    }
    return last;
}

void Cohort::recount() {
    std::erase_if(chunks, [](const RowChunk& chunk) { return chunk.size() == 0; });
    rows = events = 0;
    for (const RowChunk& chunk : chunks) {
        if (chunk.counts.empty()) {
            rows += static_cast<double>(chunk.size());
            events += static_cast<double>(std::ranges::count(chunk.outcomes, 1));
        }
        for (std::size_t row = 0; row < chunk.counts.size(); ++row) {
            rows += chunk.counts[row];
            events += chunk.counts[row] * chunk.outcomes[row];
        }
    }
}

bool isSameTable(const CohortSource& a, const CohortSource& b) {
    std::error_code ignored;
    return std::filesystem::equivalent(a.path, b.path, ignored) && a.settings.sheet == b.settings.sheet;
}

void Cohort::requireUsable() const {
    const auto fail = [&](const InputError& error) { throw inFile(source.path, error); };
    if (inference.question) {
        fail(inference.question->error);
    }
    if (!findings.badRows.empty() && (!source.settings.skipInvalid || size() == 0)) {
        const auto objection = objectionToSkipping(*this);
        fail(objection
                 ? InputError(findings.describeBadRows() + '\n' + objection->what(), objection->optionHint())
                 : InputError(findings.describeBadRows(), "Mend the file, or leave bad rows out with --skip-invalid."));
    }
    if (const auto doubt = doubtAboutFilters(findings); doubt && size() == 0) {
        fail(*doubt);
    }
    if (size() == 0) {
        fail(InputError(findings.filteredOut > 0
                            ? "The filters leave none of its " +
                                  format::counted(static_cast<double>(findings.filteredOut), "row") + "."
                            : "There are no rows under the header, or none with a weight or count above 0."));
    }
}

std::optional<std::pair<const RowChunk*, std::size_t>> twinOf(const RowChunk& chunk, std::size_t row,
                                                              const Cohort& other) {
    const std::uint32_t line = chunk.lines[row];
    for (auto twin =
             std::ranges::lower_bound(other.chunks, line, {}, [](const RowChunk& each) { return each.lines.back(); });
         twin != other.chunks.end() && twin->lines.front() <= line; ++twin) {
        const bool isInStep = row < twin->size() && twin->lines[row] == line && twin->counts.empty();
        for (std::size_t at = isInStep ? row : std::ranges::lower_bound(twin->lines, line) - twin->lines.begin();
             at < twin->size() && twin->lines[at] == line; ++at) {
            if (twin->outcomes[at] == chunk.outcomes[row]) {
                return std::pair(&*twin, at);
            }
        }
    }
    return std::nullopt;
}

} // namespace calibrant
