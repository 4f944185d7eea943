#include "stats/hull.h"

#include "parallel/parallel.h"

#include <utility>

namespace calibrant {
namespace {

constexpr std::size_t kSegmentEntries = 16'384;

void poolEntries(std::vector<Block>& blocks, const Tally& tally, Span span) {
    // Only a step from a non-event up to an event can be a corner, so the entries between two such steps go in as one.
    Block run{span.begin};
    for (std::size_t i = span.begin; i < span.end;) {
        Block equal{i};
        for (const double score = tally.score(i); i < span.end && tally.score(i) == score; ++i) {
            equal.eventWeight += tally.weight(i) * tally.outcome(i);
            equal.nonEventWeight += tally.weight(i) * (1 - tally.outcome(i));
        }
        if (std::min(equal.eventWeight, run.nonEventWeight) > 0) {
            poolInto(blocks, std::exchange(run, equal));
        } else {
            run.eventWeight += equal.eventWeight;
            run.nonEventWeight += equal.nonEventWeight;
        }
    }
    if (span.begin < span.end) {
        poolInto(blocks, run);
    }
}

} // namespace

void poolInto(std::vector<Block>& blocks, Block block) {
    while (!blocks.empty() &&
           blocks.back().eventWeight * block.nonEventWeight >= block.eventWeight * blocks.back().nonEventWeight) {
        const Block& below = blocks.back();
        block = {below.begin, below.eventWeight + block.eventWeight, below.nonEventWeight + block.nonEventWeight};
        blocks.pop_back();
    }
    blocks.push_back(block);
}

Hull::Hull(const Tally& tally) {
    for (std::size_t begin = 0; begin < tally.size(); begin = segments_.back().span.end) {
        const std::size_t last = std::min(begin + kSegmentEntries, tally.size()) - 1;
        segments_.push_back({{begin, tally.firstAbove(tally.score(last))}, {}});
    }
    forEachIndex(segments_.size(), [&](std::size_t i) { poolEntries(segments_[i].blocks, tally, segments_[i].span); });
    for (const Segment& segment : segments_) {
        for (const Block& block : segment.blocks) {
            poolInto(all_, block);
        }
    }
}

std::vector<Block> Hull::blocks(const Tally& tally, std::span<const Span> spans) const {
    if (spans.size() == 1 && spans[0] == tally.whole()) {
        return all_;
    }
    std::vector<Block> pooled;
    for (const Span& span : spans) {
        auto segment =
            std::ranges::partition_point(segments_, [&](const Segment& s) { return s.span.end <= span.begin; });
        for (; segment != segments_.end() && segment->span.begin < span.end; ++segment) {
            const Span shared{std::max(span.begin, segment->span.begin), std::min(span.end, segment->span.end)};
            if (shared != segment->span) {
                poolEntries(pooled, tally, shared);
                continue;
            }
            for (const Block& block : segment->blocks) {
                poolInto(pooled, block);
            }
        }
    }
    return pooled;
}

} // namespace calibrant
