#include "study/bin_edits.h"

namespace calibrant {
namespace {

Terms frozen(Terms terms, const Terms& resolved) {
    terms.bins = resolved.bins;
    terms.heldBins = resolved.heldBins;
    return terms;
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
    std::set<std::size_t> held;
    for (const std::size_t bin : terms.heldBins) {
        held.insert({bin > splitBin ? bin + 1 : bin, bin >= splitBin ? bin + 1 : bin});
    }
    terms.bins = BinScheme::ofEdges(std::move(edges));
    terms.heldBins = std::move(held);
}

} // namespace

Terms withScheme(Terms terms, BinScheme scheme) {
    if (scheme != terms.bins) {
        terms.bins = std::move(scheme);
        terms.heldBins.clear();
    }
    return terms;
}

Terms withBinsHeld(Terms terms, const Terms& resolved, const std::vector<std::size_t>& bins, bool held) {
    if (terms.bins.kind != BinScheme::Kind::Uniform) {
        terms = frozen(terms, resolved);
    }
    for (const std::size_t bin : bins) {
        terms.heldBins.erase(bin);
        if (held) {
            terms.heldBins.insert(bin);
        }
    }
    return terms;
}

Terms withRangeHeld(Terms terms, const Terms& resolved, double from, double to) {
    terms = frozen(terms, resolved);
    addEdge(terms, from);
    addEdge(terms, to);
    for (std::size_t bin = 0; bin < terms.bins.count; ++bin) {
        if (terms.bins.edges[bin] >= from && terms.bins.edges[bin] < to) {
            terms.heldBins.insert(bin);
        }
    }
    return terms;
}

Terms withBinsMerged(Terms terms, const Terms& resolved, std::size_t lowerBin) {
    std::vector<double> edges = resolved.bins.edges;
    edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(lowerBin) + 1);
    terms.bins = BinScheme::ofEdges(std::move(edges));
    terms.heldBins.clear();
    for (const std::size_t bin : resolved.heldBins) {
        if (bin != lowerBin + 1 && (bin != lowerBin || resolved.heldBins.contains(bin + 1))) {
            terms.heldBins.insert(bin > lowerBin ? bin - 1 : bin);
        }
    }
    return terms;
}

Terms withEdgeAdded(Terms terms, const Terms& resolved, double edge) {
    terms = frozen(terms, resolved);
    addEdge(terms, edge);
    return terms;
}

Terms withEdgeMoved(Terms terms, const Terms& resolved, std::size_t edge, double value) {
    const std::vector<double>& edges = resolved.bins.edges;
    if (within(value, 0, 1) && (edge == 0 || value > edges[edge - 1]) &&
        (edge + 1 == edges.size() || value < edges[edge + 1])) {
        terms = frozen(terms, resolved);
        terms.bins.edges[edge] = value;
    }
    return terms;
}

} // namespace calibrant
