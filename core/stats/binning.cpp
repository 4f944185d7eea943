#include "stats/binning.h"

#include "base/format.h"

namespace calibrant {
namespace {

constexpr double kMostAutoBins = 20;

std::vector<double> uniformEdges(std::size_t count) {
    std::vector<double> edges;
    for (std::size_t k = 0; k <= count; ++k) {
        edges.push_back(static_cast<double>(k) / static_cast<double>(count));
    }
    return edges;
}

std::vector<double> quantileEdges(const Tally& tally, std::size_t count) {
    std::vector<double> edges;
    const auto rows = static_cast<std::uint64_t>(tally.total().rows);
    for (std::size_t k = 0; k < count; ++k) {
        const std::uint64_t position = k * rows / count;
        const double score = tally.scoreOfRow(static_cast<double>(position));
        if (edges.empty() || score > edges.back()) {
            edges.push_back(score);
        }
    }
    edges.push_back(tally.score(tally.size() - 1));
    return edges;
}

class AutoBinner {
public:
    AutoBinner(const Population& population, const std::vector<const Population*>& members, const Gates& gates)
        : judged_(members.empty() ? std::vector{&population} : members), tally_(population.tally), gates_(gates),
          hasGrades_(!gradesOf(tally_).empty()) {}

    void run(Terms& terms) {
        // Runs of tenths that all have rows, or all have none.
        const std::vector<double> tenths = uniformEdges(10);
        const auto start = [&](std::size_t k) { return k == 10 ? tally_.size() : tally_.firstAtLeast(tenths[k]); };
        std::vector<std::size_t> bounds{0};
        double populated = start(1) > 0 ? 1 : 0;
        for (std::size_t k = 1; k < 10; ++k) {
            const bool hasRows = start(k + 1) > start(k);
            if (hasRows != (start(k) > start(k - 1))) {
                bounds.push_back(k);
                populated += hasRows ? 1 : 0;
            }
        }
        bounds.push_back(10);
        fewestRows_ = hasGrades_ ? 0 : std::ceil(tally_.total().rows / (kMostAutoBins + 1 - populated));

        for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
            const Span stretch{start(bounds[i]), start(bounds[i + 1])};
            if (std::ranges::all_of(judged_, [&](const Population* each) {
                    return partOf(*each, stretch).rows >= gates_.minSupport;
                })) {
                edges_.push_back(tenths[bounds[i]]);
                divide(stretch);
            } else if (held_.empty() || *held_.rbegin() + 1 != edges_.size()) {
                held_.insert(edges_.size());
                edges_.push_back(tenths[bounds[i]]);
            }
        }
        edges_.push_back(1);
        terms.bins = BinScheme::ofEdges(edges_);
        terms.heldBins.insert(held_.begin(), held_.end());
        if (!terms.groups) {
            return;
        }
        for (auto& member : terms.groups->members) {
            if (member.second.heldBins) {
                member.second.heldBins->insert(held_.begin(), held_.end());
            }
        }
    }

private:
    /// A group's rows among the scores that the whole cohort has in `span`.
    [[nodiscard]] Sums partOf(const Population& group, Span span) const {
        const Tally& own = group.tally;
        return span.begin < span.end
                   ? own.sum({own.firstAtLeast(tally_.score(span.begin)), own.firstAbove(tally_.score(span.end - 1))})
                   : Sums{};
    }

    /// Uses the mean score for the rate, so that outcomes play no part.
    [[nodiscard]] bool isLargeEnough(Span span, double fewestRows) const {
        return tally_.sum(span).rows >= fewestRows && std::ranges::all_of(judged_, [&](const Population* group) {
                   const Sums sums = partOf(*group, span);
                   const double rate = sums.meanScore();
                   return sums.rows >= gates_.minSupport &&
                          (hasGrades_ || 9 * rate * (1 - rate) <= gates_.maxGap * gates_.maxGap *
                                                                      group->weighting.effectiveCount(sums, rate));
               });
    }

    /// The roundest number above `score` that adds less than a tenth to the rows of `bin`.
    [[nodiscard]] double edgeAbove(double score, Span bin) const {
        const double reach =
            tally_.scoreOfRow(tally_.sum({0, bin.end}).rows + (hasGrades_ ? 0 : std::floor(tally_.sum(bin).rows / 10)));
        return reach > score ? format::roundestBetween(score, reach) : kInfinity;
    }

    void divide(Span rest) {
        while (true) {
            const auto upTo = [&](double score) {
                return Span{rest.begin, std::min(rest.end, tally_.firstAbove(score))};
            };
            const std::size_t last =
                tally_.firstWhere([&](double score) { return isLargeEnough(upTo(score), fewestRows_); });
            if (last >= rest.end) {
                return;
            }
            const double edge = edgeAbove(tally_.score(last), upTo(tally_.score(last)));
            const std::size_t next = std::min(rest.end, tally_.firstAtLeast(edge));
            if (!isLargeEnough({next, rest.end}, fewestRows_ / 2)) {
                return;
            }
            edges_.push_back(edge);
            rest.begin = next;
        }
    }

    std::vector<const Population*> judged_;
    const Tally& tally_;
    const Gates& gates_;
    /// Each grade then gets a bin, if it has the rows to support one.
    bool hasGrades_;
    double fewestRows_ = 0;
    std::vector<double> edges_;
    std::set<std::size_t> held_;
};

} // namespace

Terms withEdges(Terms terms, const Population& population, const std::vector<const Population*>& members) {
    switch (terms.bins.kind) {
    case BinScheme::Kind::Uniform: terms.bins = BinScheme::ofEdges(uniformEdges(terms.bins.count)); break;
    case BinScheme::Kind::Quantile:
        terms.bins = BinScheme::ofEdges(quantileEdges(population.tally, terms.bins.count));
        break;
    case BinScheme::Kind::Auto: AutoBinner(population, members, terms.gates).run(terms); break;
    case BinScheme::Kind::Edges: break;
    }
    return terms;
}

std::vector<double> gradesOf(const Tally& tally) {
    constexpr std::size_t mostGrades = 25;
    std::vector<double> grades;
    for (std::size_t i = 0; i < tally.size(); i = tally.firstAbove(grades.back())) {
        if (grades.size() == mostGrades) {
            return {};
        }
        grades.push_back(tally.score(i));
    }
    return grades;
}

std::optional<double> medianCut(const Tally& tally, Span span) {
    if (span.begin == span.end || tally.score(span.begin) == tally.score(span.end - 1)) {
        return std::nullopt;
    }
    const double median = tally.scoreOfRow(tally.sum({0, span.begin}).rows + std::floor(tally.sum(span).rows / 2));
    const std::size_t cut = median > tally.score(span.begin) ? tally.firstAtLeast(median) : tally.firstAbove(median);
    return format::roundestBetween(tally.score(cut - 1), tally.score(cut));
}

} // namespace calibrant
