#include "study/bin_edits.h"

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
    addEdge(terms, from);
    addEdge(terms, to);
    for (std::set<std::size_t>* held : heldSetsOf(terms, group)) {
        for (std::size_t bin = 0; bin < terms.bins.count; ++bin) {
            if (terms.bins.edges[bin] >= from && terms.bins.edges[bin] < to) {
                held->insert(bin);
            }
        }
    }
    return terms;
}

Terms withBinsMerged(Terms terms, const ResolvedTerms& resolved, std::size_t lowerBin) {
    terms = frozen(terms, resolved);
    std::vector<double> edges = resolved->edges;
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
