#pragma once

#include "stats/tally.h"

namespace calibrant {

/// Adjacent scores pooled to one event rate.
struct Block {
    /// Its first entry in the tally.
    std::size_t begin = 0;
    double eventWeight = 0;
    double nonEventWeight = 0;

    [[nodiscard]] double weight() const { return eventWeight + nonEventWeight; }
    [[nodiscard]] double rate() const { return eventWeight / weight(); }
};

/// Pool-adjacent-violators (Ayer et al., 1955), with equal scores pooled first. Its blocks, whose rates rise strictly,
/// are at once the CORP curve, the isotonic fit and the ROC convex hull.
///
/// The order of pooling does not change the result, so the tally is pooled once in segments, and the blocks of any
/// set of ranges come from those segments' blocks without going back to the rows.
class Hull {
public:
    Hull() = default;
    explicit Hull(const Tally& tally);

    /// `spans` are sorted, apart, and never part equal scores.
    [[nodiscard]] std::vector<Block> blocks(const Tally& tally, std::span<const Span> spans) const;
    [[nodiscard]] const std::vector<Block>& all() const { return all_; }

private:
    struct Segment {
        Span span;
        std::vector<Block> blocks;
    };
    std::vector<Segment> segments_;
    std::vector<Block> all_;
};

/// Adds `block`, which lies above all of `blocks`, and pools until the rates rise again.
void poolInto(std::vector<Block>& blocks, Block block);

} // namespace calibrant
