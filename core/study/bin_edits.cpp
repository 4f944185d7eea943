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

} // namespace calibrant
