#include "study/bin_edits.h"
#include "policy/bin_status.h"

#include <ranges>
#include <utility>

namespace calibrant {
namespace {

Terms frozen(Terms terms, const ResolvedTerms& resolved) {
    terms.bins = BinScheme::ofEdges(resolved->edges);
    terms.heldBins = resolved->heldBins;
    if (terms.groups && resolved.hasGroups()) {
        for (const ResolvedPolicy& own : resolved.policy()->members) {
            auto& held = terms.groups->members.at(own.group).heldBins;
            held = held ? std::optional(own.heldBins) : std::nullopt;
        }
    }
    return terms;
}

/// The terms' own, and those of each member that has some.
std::vector<std::set<std::size_t>*> heldSetsOf(Terms& terms) {
    std::vector<std::set<std::size_t>*> sets{&terms.heldBins};
    if (terms.groups) {
        for (auto& member : terms.groups->members) {
            if (member.second.heldBins) {
                sets.push_back(&*member.second.heldBins);
            }
        }
    }
    return sets;
}

/// All of them, or only one member's, which then has its own.
std::vector<std::set<std::size_t>*> heldSetsOf(Terms& terms, const std::optional<std::string>& group) {
    if (!group) {
        return heldSetsOf(terms);
    }
    auto& own = terms.groups.value().members.at(*group).heldBins;
    return {&own.emplace(std::set(own.value_or(terms.heldBins)))};
}

/// Both halves of a held bin stay held.
void addEdge(Terms& terms, double edge) {
    std::vector<double> edges = terms.bins.edges;
    const auto after = std::ranges::upper_bound(edges, edge);
    const bool splitsOffTop = after == edges.end() && edge == edges.back() && edges[edges.size() - 2] < edge;
    if (!splitsOffTop && (after == edges.begin() || after == edges.end() || *(after - 1) == edge)) {
        return;
    }
    const auto splitBin = static_cast<std::size_t>(after - edges.begin()) - (splitsOffTop ? 2 : 1);
    edges.insert(after, edge);
    terms.bins = BinScheme::ofEdges(std::move(edges));
    for (std::set<std::size_t>* held : heldSetsOf(terms)) {
        for (const std::size_t bin : std::exchange(*held, {})) {
            held->insert({bin > splitBin ? bin + 1 : bin, bin >= splitBin ? bin + 1 : bin});
        }
    }
}

void holdRange(Terms& terms, double from, double to, const std::optional<std::string>& group) {
    addEdge(terms, from);
    addEdge(terms, to);
    for (std::set<std::size_t>* held : heldSetsOf(terms, group)) {
        for (std::size_t bin = 0; bin < terms.bins.count; ++bin) {
            if (terms.bins.edges[bin] >= from && terms.bins.edges[bin] < to) {
                held->insert(bin);
            }
        }
    }
}

void removeEdgeAbove(Terms& terms, std::size_t lowerBin) {
    std::vector<double> edges = terms.bins.edges;
    edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(lowerBin) + 1);
    terms.bins = BinScheme::ofEdges(std::move(edges));
    for (std::set<std::size_t>* held : heldSetsOf(terms)) {
        const std::set<std::size_t> before = std::exchange(*held, {});
        for (const std::size_t bin : before) {
            if (bin != lowerBin + 1 && (bin != lowerBin || before.contains(bin + 1))) {
                held->insert(bin > lowerBin ? bin - 1 : bin);
            }
        }
    }
}

/// The parts of a bin that must stay held whatever it is merged with.
std::vector<Interval> emptyRangesIn(const EvaluationTerms& terms, std::size_t bin, const Tally& rows) {
    const auto isEmpty = [&](double from, double to) {
        return rows.firstAtLeast(from) == (to == terms.edges.back() ? rows.firstAbove(to) : rows.firstAtLeast(to));
    };
    const Interval whole{terms.edges[bin], terms.edges[bin + 1]};
    if (isEmpty(whole.low, whole.high)) {
        return {whole};
    }
    std::vector<Interval> ranges;
    for (int k = 0; k < 10 && terms.heldBins.contains(bin); ++k) {
        if (const Interval tenth{k / 10.0, (k + 1) / 10.0};
            tenth.low >= whole.low && tenth.high <= whole.high && isEmpty(tenth.low, tenth.high)) {
            !ranges.empty() && ranges.back().high == tenth.low ? void(ranges.back().high = tenth.high)
                                                               : ranges.push_back(tenth);
        }
    }
    return ranges;
}

/// Neighbouring bins that are to be one.
struct BinRun {
    std::size_t first = 0;
    std::size_t end = 0;
    /// For each of the report's parts.
    std::vector<Sums> sums;
    std::vector<BinStatus> statuses;

    [[nodiscard]] bool has(BinStatus status) const { return std::ranges::count(statuses, status) > 0; }
    [[nodiscard]] double rows() const { return std::ranges::min(sums, {}, &Sums::rows).rows; }

    /// Not where that would release a hold, bridge an empty range, or thin out an error that shows.
    [[nodiscard]] bool canJoin(const BinRun& other) const {
        const auto isClosed = [](BinStatus status) { return status == BinStatus::Held || status == BinStatus::Empty; };
        return !other.has(BinStatus::Miscalibrated) && !has(BinStatus::Miscalibrated) &&
               std::ranges::equal(statuses, other.statuses, {}, isClosed, isClosed);
    }

    void join(const BinRun& upper, const Report& report, const Gates& gates) {
        end = upper.end;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const Report& part = report.parts()[i];
            sums[i] += upper.sums[i];
            if (statuses[i] != BinStatus::Held && statuses[i] != BinStatus::Empty) {
                statuses[i] =
                    statusOf(sums[i], part.weighting, gates, part.peers * static_cast<double>(part.bins.size()));
            }
        }
    }
};

std::vector<BinRun> mendedRunsOf(const Report& report, const Gates& gates) {
    std::vector<BinRun> runs(report.bins.size());
    for (std::size_t bin = 0; bin < runs.size(); ++bin) {
        runs[bin] = {bin, bin + 1, {}, {}};
        for (const Report& part : report.parts()) {
            runs[bin].sums.push_back(part.bins[bin].sums);
            runs[bin].statuses.push_back(part.bins[bin].status);
        }
    }
    for (std::size_t i = 0; i < runs.size();) {
        const bool needsMore = runs[i].has(BinStatus::Thin) || runs[i].has(BinStatus::Inconclusive);
        const bool down = needsMore && i > 0 && runs[i].canJoin(runs[i - 1]);
        const bool up = needsMore && i + 1 < runs.size() && runs[i].canJoin(runs[i + 1]);
        if (!down && !up) {
            ++i;
            continue;
        }
        i -= down && (!up || runs[i - 1].rows() < runs[i + 1].rows()) ? 1 : 0;
        runs[i].join(runs[i + 1], report, gates);
        runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
    return runs;
}

} // namespace

Terms withoutHolds(Terms terms) {
    for (std::set<std::size_t>* held : heldSetsOf(terms)) {
        held->clear();
    }
    return terms;
}

Terms withScheme(Terms terms, BinScheme scheme) {
    if (scheme != terms.bins) {
        terms = withoutHolds(terms);
        terms.bins = std::move(scheme);
    }
    return terms;
}

Terms withEdgesFixed(const Terms& terms, const ResolvedTerms& resolved) {
    return frozen(terms, resolved);
}

Terms withBinsHeld(Terms terms, const ResolvedTerms& resolved, const std::vector<std::size_t>& bins, bool held,
                   const std::optional<std::string>& group) {
    if (terms.bins.kind != BinScheme::Kind::Uniform) {
        terms = frozen(terms, resolved);
    }
    for (std::set<std::size_t>* set : heldSetsOf(terms, group)) {
        for (const std::size_t bin : bins) {
            set->erase(bin);
            if (held) {
                set->insert(bin);
            }
        }
    }
    return terms;
}

Terms withRangeHeld(Terms terms, const ResolvedTerms& resolved, double from, double to,
                    const std::optional<std::string>& group) {
    terms = frozen(terms, resolved);
    holdRange(terms, from, to, group);
    return terms;
}

Terms withBinsMerged(Terms terms, const ResolvedTerms& resolved, std::size_t lowerBin, const Tally& rows) {
    terms = frozen(terms, resolved);
    removeEdgeAbove(terms, lowerBin);
    std::vector<Interval> empty = emptyRangesIn(*resolved, lowerBin, rows);
    std::ranges::copy(emptyRangesIn(*resolved, lowerBin + 1, rows), std::back_inserter(empty));
    if (const Interval merged{resolved->edges[lowerBin], resolved->edges[lowerBin + 2]};
        empty.size() == 2 && empty[0].high == empty[1].low && merged == Interval{empty[0].low, empty[1].high}) {
        empty = {merged};
    }
    for (const Interval& range : terms.heldBins.contains(lowerBin) ? std::vector<Interval>() : empty) {
        holdRange(terms, range.low, range.high == resolved->edges.back() ? kInfinity : range.high, {});
    }
    return terms;
}

Terms withBinsMended(Terms terms, const ResolvedTerms& resolved, const Report& report) {
    const std::vector<BinRun> runs = mendedRunsOf(report, resolved->gates);
    if (runs.size() < report.bins.size() || terms.bins.kind != BinScheme::Kind::Uniform) {
        terms = frozen(terms, resolved);
    }
    const auto isUnsupported = [](BinStatus status) { return status == BinStatus::Empty || status == BinStatus::Thin; };
    for (const BinRun& run : std::views::reverse(runs)) {
        const bool inAllParts = std::ranges::all_of(run.statuses, isUnsupported);
        for (std::size_t i = 0; i < run.statuses.size(); ++i) {
            for (std::set<std::size_t>* held :
                 !isUnsupported(run.statuses[i])
                     ? std::vector<std::set<std::size_t>*>()
                     : heldSetsOf(terms,
                                  inAllParts ? std::nullopt : std::optional(resolved.policy()->members[i].group))) {
                std::ranges::copy(std::views::iota(run.first, run.end), std::inserter(*held, held->end()));
            }
        }
        for (std::size_t bin = run.first + 1; bin < run.end; ++bin) {
            removeEdgeAbove(terms, run.first);
        }
    }
    return terms;
}

Terms withEdgeAdded(Terms terms, const ResolvedTerms& resolved, double edge) {
    terms = frozen(terms, resolved);
    addEdge(terms, edge);
    return terms;
}

Terms withEdgeMoved(Terms terms, const ResolvedTerms& resolved, std::size_t edge, double value) {
    const std::vector<double>& edges = resolved->edges;
    if (within(value, 0, 1) && (edge == 0 || value > edges[edge - 1]) &&
        (edge + 1 == edges.size() || value < edges[edge + 1])) {
        terms = frozen(terms, resolved);
        terms.bins.edges[edge] = value;
    }
    return terms;
}

} // namespace calibrant
