#include "stats/limited_minimum.h"

#include <deque>
#include <utility>

namespace calibrant {
namespace {

/// The actions on one side of the limited one, and where the cheapest of them changes.
struct Side {
    std::size_t first = 0;
    std::size_t count = 0;
    std::vector<std::size_t> cuts = {};

    [[nodiscard]] std::size_t actionAt(std::size_t position) const {
        return first + (std::ranges::upper_bound(cuts, position) - cuts.begin());
    }
};

std::array<Side, 2> sidesOf(const std::vector<Block>& hull, const CostTable& costs, std::size_t limited,
                            std::size_t end) {
    std::array<Side, 2> sides{{{0, limited}, {limited + 1, costs.actions.size() - limited - 1}}};
    for (Side& side : sides) {
        if (side.count > 1) {
            CostTable own;
            own.actions.assign(&costs.actions[side.first], &costs.actions[side.first] + side.count);
            side.cuts = cheapestCuts(hull, own, end);
        }
    }
    return sides;
}

/// For each index, the index of the least value in its window. Both ends of the windows must rise, and none is empty.
template <typename WindowOf>
std::vector<std::size_t> leastInWindows(const std::vector<double>& values, const WindowOf& windowOf) {
    std::vector<std::size_t> least;
    std::deque<std::size_t> rising;
    for (std::size_t i = 0, next = 0; i < values.size(); ++i) {
        const Span window = windowOf(i);
        for (; next < window.end; rising.push_back(next++)) {
            while (!rising.empty() && values[rising.back()] > values[next]) {
                rising.pop_back();
            }
        }
        while (rising.front() < window.begin) {
            rising.pop_front();
        }
        least.push_back(rising.front());
    }
    return least;
}

/// The limited action goes to the cells from one cut up to another. The cost is a part that depends on the first cut
/// plus a part that depends on the second, so the best partner of each cut is the least in a sliding window.
class CutPairs {
public:
    /// `positions` says where each cell starts, in the terms of the sides' cuts.
    CutPairs(const std::vector<ScoreCell>& cells, const std::vector<std::size_t>& positions,
             const std::array<Side, 2>& sides, const CostTable& costs, Limit limit)
        : cells_(cells), costs_(costs), limit_(limit), size_(cells.size()), weights_(size_ + 1),
          room_(limit.slots * (1 + kRelativeTolerance)) {
        for (std::size_t i = 0; i < size_; ++i) {
            weights_[i + 1] = weights_[i] + cells[i].sums.weight();
        }
        for (std::size_t side = 0; side < 2; ++side) {
            parts_[side].assign(size_ + 1, sides[side].count > 0 ? 0 : kInfinity);
            parts_[side][side * size_] = 0;
            for (std::size_t i = 0; i < size_; ++i) {
                others_[side].push_back(sides[side].count > 0 ? sides[side].actionAt(positions[i]) : limit.action);
            }
        }
        for (std::size_t i = 0; i < size_; ++i) {
            parts_[0][i + 1] += parts_[0][i] + savingOver(0, i).of(cells[i].sums);
            const std::size_t j = size_ - 1 - i;
            parts_[1][j] += parts_[1][j + 1] + savingOver(1, j).of(cells[j].sums);
        }
        search();
    }

    [[nodiscard]] std::vector<CellAction> actions() const {
        std::vector<CellAction> actions;
        for (std::size_t i = 0; i < size_; ++i) {
            const auto at = static_cast<double>(i);
            actions.push_back({others_[at < best_.from ? 0 : 1][i],
                               std::clamp(std::min(best_.to, at + 1) - std::max(best_.from, at), 0.0, 1.0)});
        }
        return actions;
    }

    /// For each cell, the most by which a cut inside it could beat the best.
    [[nodiscard]] std::vector<double> hopes() const {
        std::array<std::vector<double>, 2> bounds = parts_;
        for (std::size_t i = 0; i < size_; ++i) {
            const auto mostOf = [&](const Price& gain) {
                return Price{std::max(0.0, gain.ifEvent), std::max(0.0, gain.ifNoEvent)}.of(cells_[i].sums);
            };
            const Price lower = savingOver(0, i);
            bounds[0][i] -= mostOf({-lower.ifEvent, -lower.ifNoEvent});
            bounds[1][i] -= mostOf(savingOver(1, i));
        }
        const auto uppers =
            leastInWindows(bounds[1], [&](std::size_t i) { return Span{i, reachAbove(std::min(i + 1, size_)) + 1}; });
        const auto lowers = leastInWindows(
            bounds[0], [&](std::size_t i) { return Span{std::max<std::size_t>(reachBelow(i), 1) - 1, i + 1}; });
        std::vector<double> hopes;
        for (std::size_t i = 0; i < size_; ++i) {
            hopes.push_back(best_.cost -
                            std::min(bounds[0][i] + bounds[1][uppers[i]], bounds[0][lowers[i]] + bounds[1][i]));
        }
        return hopes;
    }

private:
    /// In cells, of which an end may take a part. The cost is over that of giving every row the limited action.
    struct Choice {
        double from = 0;
        double to = 0;
        double cost = kInfinity;
    };

    [[nodiscard]] Price savingOver(std::size_t side, std::size_t cell) const {
        const Price& limited = costs_.actions[limit_.action].price;
        const Price& other = costs_.actions[others_[side][cell]].price;
        return {other.ifEvent - limited.ifEvent, other.ifNoEvent - limited.ifNoEvent};
    }

    /// The last cut, and the first, that can be paired with this one.
    [[nodiscard]] std::size_t reachAbove(std::size_t cut) const {
        return std::ranges::upper_bound(weights_, weights_[cut] + room_) - weights_.begin() - 1;
    }
    [[nodiscard]] std::size_t reachBelow(std::size_t cut) const {
        return std::ranges::lower_bound(weights_, weights_[cut] - room_) - weights_.begin();
    }

    /// The slots that are left go to a share of the next cell only if it saves least, as they would in a service.
    [[nodiscard]] bool isMarginal(std::size_t cell, std::size_t otherEnd) const {
        const auto savingOf = [&](std::size_t i) {
            double least = kInfinity;
            for (std::size_t side = 0; side < 2; ++side) {
                least = others_[side][i] == limit_.action
                            ? least
                            : std::min(least, savingOver(side, i).expected(cells_[i].lowestScore));
            }
            return least;
        };
        return cells_[cell].isDivisible && !exceeds(savingOf(cell), savingOf(otherEnd));
    }

    /// Of equals, the one that takes fewest slots.
    void consider(const Choice& choice) {
        if (exceeds(best_.cost, choice.cost) ||
            (nearlyEqual(best_.cost, choice.cost) && choice.to - choice.from < best_.to - best_.from)) {
            best_ = choice;
        }
    }

    void search() {
        const auto partners = leastInWindows(parts_[1], [&](std::size_t i) { return Span{i, reachAbove(i) + 1}; });
        const auto spareShare = [&](std::size_t from, std::size_t to, std::size_t cell) {
            const double used = weights_[to] - weights_[from];
            return exceeds(limit_.slots, used) ? (limit_.slots - used) / cells_[cell].sums.weight() : 0;
        };
        for (std::size_t cut = 0; cut <= size_; ++cut) {
            const auto at = static_cast<double>(cut);
            consider({at, static_cast<double>(partners[cut]), parts_[0][cut] + parts_[1][partners[cut]]});
            if (const std::size_t to = reachAbove(cut); to < size_ && isMarginal(to, cut)) {
                const double share = spareShare(cut, to, to);
                consider({at, static_cast<double>(to) + share,
                          parts_[0][cut] + parts_[1][to] - share * savingOver(1, to).of(cells_[to].sums)});
            }
            if (const std::size_t from = reachBelow(cut); from > 0 && isMarginal(from - 1, cut - 1)) {
                const double share = spareShare(from, cut, from - 1);
                consider(
                    {static_cast<double>(from) - share, at,
                     parts_[0][from] + parts_[1][cut] - share * savingOver(0, from - 1).of(cells_[from - 1].sums)});
            }
        }
    }

    const std::vector<ScoreCell>& cells_;
    const CostTable& costs_;
    Limit limit_;
    std::size_t size_;
    /// Of the cells below each cut.
    std::vector<double> weights_;
    double room_;
    /// For the rows below the limited action's and for those above: each cell's action, and each cut's part of the
    /// cost. A side with no action can have no rows.
    std::array<std::vector<std::size_t>, 2> others_;
    std::array<std::vector<double>, 2> parts_;
    Choice best_;
};

/// A partition's open rows in cells, which are split on demand and never part equal scores.
class CellGrid {
public:
    CellGrid(const Partition& partition, std::vector<std::size_t> cuts)
        : partition_(partition), tally_(partition.tally()) {
        cuts.insert(cuts.end(), {0, tally_.size()});
        std::ranges::sort(cuts);
        for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
            addInPieces({cuts[i], cuts[i + 1]}, 64);
        }
    }

    std::vector<ScoreCell> cells;
    std::vector<std::size_t> starts;

    /// Splits up to `most` of the cells, those with the highest hopes. False if none has any.
    bool refine(const std::vector<double>& hopes, std::size_t most) {
        std::vector<double> open;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (!cells[i].isDivisible && hopes[i] > 0) {
                open.push_back(hopes[i]);
            }
        }
        if (open.empty() || most == 0) {
            return false;
        }
        const auto last = open.begin() + static_cast<std::ptrdiff_t>(std::min(most, open.size()) - 1);
        std::ranges::nth_element(open, last, std::greater());
        const std::vector<ScoreCell> before = std::exchange(cells, {});
        const std::vector<std::size_t> begins = std::exchange(starts, {});
        const std::vector<std::size_t> ends = std::exchange(ends_, {});
        for (std::size_t i = 0; i < before.size(); ++i) {
            !before[i].isDivisible&& hopes[i] >= *last ? addInPieces({begins[i], ends[i]}, kPieces)
                                                       : add(before[i], {begins[i], ends[i]});
        }
        return true;
    }

    static constexpr std::size_t kPieces = 4;

private:
    void add(const ScoreCell& cell, Span span) {
        cells.push_back(cell);
        starts.push_back(span.begin);
        ends_.push_back(span.end);
    }

    void addInPieces(Span span, std::size_t pieces) {
        const std::size_t length = std::max<std::size_t>(1, (span.end - span.begin) / pieces);
        for (std::size_t begin = span.begin, end = 0; begin < span.end; begin = end) {
            end = std::min(begin + length, span.end);
            if (end < span.end && tally_.score(end) == tally_.score(end - 1)) {
                const std::size_t first = tally_.firstAtLeast(tally_.score(end));
                end = first > begin ? first : tally_.firstAbove(tally_.score(end));
            }
            if (const Sums sums = partition_.decided({begin, end}); sums.rows > 0) {
                add({sums, tally_.score(begin), tally_.score(begin) == tally_.score(end - 1)}, {begin, end});
            }
        }
    }

    const Partition& partition_;
    const Tally& tally_;
    std::vector<std::size_t> ends_;
};

CohortMinimum minimumOf(const std::vector<ScoreCell>& cells, const std::vector<CellAction>& given, std::size_t actions,
                        std::size_t limited) {
    CohortMinimum minimum{{}, std::vector<Sums>(actions)};
    std::vector<double> scores;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        minimum.actions[limited] += Sums().blendedWith(cells[i].sums, given[i].limitedShare);
        minimum.actions[given[i].otherwise] += cells[i].sums.blendedWith({}, given[i].limitedShare);
        scores.push_back(cells[i].lowestScore);
    }
    minimum.thresholds = thresholdsOf(given, scores, actions, limited);
    return minimum;
}

} // namespace

std::vector<double> thresholdsOf(const std::vector<CellAction>& given, const std::vector<double>& lowestScores,
                                 std::size_t actions, std::size_t limited) {
    std::vector<double> thresholds;
    for (std::size_t i = 0; i < given.size(); ++i) {
        const std::size_t action = given[i].limitedShare > 0 ? limited : given[i].otherwise;
        thresholds.resize(std::max(action, thresholds.size()), lowestScores[i]);
    }
    thresholds.resize(actions - 1, kInfinity);
    return thresholds;
}

std::vector<CellAction> cheapestWithin(const std::vector<ScoreCell>& cells, const CostTable& costs, Limit limit) {
    std::vector<Block> hull;
    std::vector<std::size_t> positions;
    for (const ScoreCell& cell : cells) {
        if (cell.sums.weight() > 0) {
            poolInto(hull, {positions.size(), cell.sums.eventWeight, cell.sums.nonEventWeight});
        }
        positions.push_back(positions.size());
    }
    const Side free{0, costs.actions.size(), cheapestCuts(hull, costs, cells.size())};
    std::vector<CellAction> actions;
    double used = 0;
    for (const std::size_t i : positions) {
        const bool isLimited = free.actionAt(i) == limit.action;
        actions.push_back({free.actionAt(i), isLimited ? 1.0 : 0.0});
        used += isLimited ? cells[i].sums.weight() : 0;
    }
    return exceeds(used, limit.slots)
               ? CutPairs(cells, positions, sidesOf(hull, costs, limit.action, cells.size()), costs, limit).actions()
               : actions;
}

CohortMinimum cheapestWithin(const Partition& partition, const CostTable& costs, std::optional<Limit> limit,
                             std::size_t mostCells) {
    CohortMinimum free = partition.cheapestCuts(costs);
    if (!limit || !exceeds(free.actions[limit->action].weight(), limit->slots)) {
        return free;
    }
    const std::array<Side, 2> sides = sidesOf(partition.hull(), costs, limit->action, partition.tally().size());
    std::vector<std::size_t> cuts = sides[0].cuts;
    cuts.insert(cuts.end(), sides[1].cuts.begin(), sides[1].cuts.end());
    for (CellGrid grid(partition, cuts);;) {
        const CutPairs pairs(grid.cells, grid.starts, sides, costs, *limit);
        const std::size_t spare = mostCells - std::min(mostCells, grid.cells.size());
        if (!grid.refine(pairs.hopes(), std::min(spare, mostCells / 6) / CellGrid::kPieces)) {
            return minimumOf(grid.cells, pairs.actions(), costs.actions.size(), limit->action);
        }
    }
}

std::optional<Limit> limitOf(const ResolvedPolicy& policy, double weight) {
    return policy.capacity ? std::optional(Limit{policy.limitedAction(), policy.capacity->slotsFor(weight)})
                           : std::nullopt;
}

} // namespace calibrant
