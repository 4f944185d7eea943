#include "policy/bins.h"

#include "base/format.h"

#include <charconv>

namespace calibrant {
namespace {

template <typename Number>
Number numberIn(std::string_view part, std::string_view scheme) {
    part = trimmed(part);
    Number number{};
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error != std::errc() || end != part.data() + part.size()) {
        throw InputError("The bins must be uniform:N, quantile:N, auto, or edges such as 0,0.2,1, not " +
                         inQuotes(scheme) + ".");
    }
    return number;
}

} // namespace

BinScheme BinScheme::parse(std::string_view text) {
    if (text == "auto") {
        return {Kind::Auto, 10, {}};
    }
    if (text.starts_with("uniform:") || text.starts_with("quantile:")) {
        const auto count = numberIn<std::size_t>(text.substr(text.find(':') + 1), text);
        return {text.starts_with("uniform:") ? Kind::Uniform : Kind::Quantile, count, {}};
    }
    std::vector<double> edges;
    for (const std::string_view part : split(text, ',')) {
        edges.push_back(numberIn<double>(part, text));
    }
    return ofEdges(std::move(edges));
}

BinScheme BinScheme::ofEdges(std::vector<double> edges) {
    const std::size_t count = edges.empty() ? 0 : edges.size() - 1;
    return {Kind::Edges, count, std::move(edges)};
}

std::string BinScheme::text() const {
    switch (kind) {
    case Kind::Uniform: return "uniform:" + std::to_string(count);
    case Kind::Quantile: return "quantile:" + std::to_string(count);
    case Kind::Auto: return "auto";
    case Kind::Edges: break;
    }
    std::vector<std::string> parts;
    std::ranges::transform(edges, std::back_inserter(parts), format::exact);
    return join(parts, ",");
}

void BinScheme::check() const {
    if (count < 1 || count > kMaxBins) {
        throw InputError("There must be 1 to " + format::counted(kMaxBins, "bin") + ", not " + std::to_string(count) +
                         ".");
    }
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const bool rises = i == 0 || edges[i] > edges[i - 1] || (i == count && edges[i] == edges[i - 1]);
        if (!within(edges[i], 0, 1) || !rises) {
            throw InputError("The bins' edges must rise from 0 to 1, and " + format::exact(edges[i]) + " does not.");
        }
    }
}

Interval wilsonInterval(double rate, double count) {
    constexpr double z = kZ95;
    const double pull = z * z / count;
    const double centre = (rate + pull / 2) / (1 + pull);
    const double radius = z * std::sqrt(rate * (1 - rate) / count + pull / (4 * count)) / (1 + pull);
    return {rate == 0 ? 0 : centre - radius, rate == 1 ? 1 : centre + radius};
}

std::string Bin::label() const {
    const bool toldApart = format::edge(lower) != format::edge(upper);
    const auto spell = toldApart ? format::edge : format::exact;
    return '[' + spell(lower) + ", " + spell(upper) + (isLast ? ']' : ')');
}

} // namespace calibrant
