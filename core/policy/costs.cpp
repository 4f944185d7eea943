#include "policy/costs.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace calibrant {
namespace {

void checkPrice(const Price& price, const std::string& name) {
    for (const double cost : {price.ifEvent, price.ifNoEvent}) {
        if (cost != 0 && !within(std::abs(cost), 1e-100, 1e100)) {
            throw InputError("A cost of " + inQuotes(name) + " is " + format::exact(cost) +
                             ". A cost is 0, or between 1e-100 and 1e100 in size.");
        }
    }
}

void checkRange(const std::optional<Interval>& range, double cost, const std::string& name) {
    if (range && !within(cost, range->low, range->high)) {
        throw InputError("A cost of " + inQuotes(name) + " is " + format::exact(cost) + ", outside its own range of " +
                         format::interval(*range, format::exact) + ".");
    }
}

/// The probability from which `upper` costs no more than `lower`. The range of costs keeps every step finite.
double crossing(const Price& lower, const Price& upper) {
    const double lostIfNoEvent = upper.ifNoEvent - lower.ifNoEvent;
    const double savedIfEvent = lower.ifEvent - upper.ifEvent;
    if (savedIfEvent < 0 || (savedIfEvent == 0 && lostIfNoEvent == 0)) {
        return kInfinity;
    }
    return lostIfNoEvent < 0 ? -kInfinity : lostIfNoEvent / (lostIfNoEvent + savedIfEvent);
}

} // namespace

CostTable CostTable::ofErrors(double falsePositive, double falseNegative) {
    CostTable table;
    table.actions = {{"no-action", {falseNegative, 0}}, {"act", {0, falsePositive}}};
    return table;
}

void CostTable::check() const {
    if (actions.size() < 2 || actions.size() > kMaxActions) {
        throw InputError("A cost table has 2 to 8 actions, not " + std::to_string(actions.size()) + ".");
    }
    if (hold) {
        checkPrice(*hold, "hold");
    }
    for (auto upper = actions.begin(); upper != actions.end(); ++upper) {
        if (trimmed(upper->name).empty() || asciiLower(trimmed(upper->name)) == "hold") {
            throw InputError("Every action needs a name, and \"hold\" is reserved for cases that get no decision.");
        }
        checkPrice(upper->price, upper->name);
        checkRange(upper->eventRange, upper->price.ifEvent, upper->name);
        checkRange(upper->noEventRange, upper->price.ifNoEvent, upper->name);
        for (auto lower = actions.begin(); lower != upper; ++lower) {
            if (lower->name == upper->name) {
                throw InputError("Two actions are named " + inQuotes(upper->name) + ". Rename one.");
            }
        }
    }
    if (const auto pair = firstOutOfOrder()) {
        throw InputError(inQuotes(actions[pair->first].name) + " suits lower probabilities than " +
                         inQuotes(actions[pair->second].name) +
                         ". List the actions from the one for low probabilities to the one for high.");
    }
    for (const CostTable& corner : corners()) {
        corner.check();
    }
}

std::optional<std::pair<std::size_t, std::size_t>> CostTable::firstOutOfOrder() const {
    for (std::size_t upper = 0; upper < actions.size(); ++upper) {
        for (std::size_t lower = 0; lower < upper; ++lower) {
            if (actions[upper].price.ifNoEvent < actions[lower].price.ifNoEvent &&
                actions[upper].price.ifEvent > actions[lower].price.ifEvent) {
                return std::pair(upper, lower);
            }
        }
    }
    return std::nullopt;
}

std::vector<CostTable> CostTable::corners() const {
    constexpr std::size_t mostCorners = 64;
    std::vector<CostTable> tables{*this};
    for (std::size_t i = 0; i < actions.size(); ++i) {
        tables[0].actions[i].eventRange = tables[0].actions[i].noEventRange = std::nullopt;
    }
    for (std::size_t i = 0; i < actions.size(); ++i) {
        for (const auto& [range, cost] :
             {std::pair(actions[i].eventRange, &Price::ifEvent), {actions[i].noEventRange, &Price::ifNoEvent}}) {
            for (std::size_t table = 0, count = tables.size(); range && table < count; ++table) {
                tables[table].actions[i].price.*cost = range->low;
                tables.push_back(tables[table]);
                tables.back().actions[i].price.*cost = range->high;
            }
            if (tables.size() > mostCorners) {
                throw InputError("At most six costs can have a range.");
            }
        }
    }
    return tables.size() > 1 ? tables : std::vector<CostTable>();
}

void CostTable::widenRanges() {
    const auto widen = [](std::optional<Interval>& range, double cost) {
        if (range) {
            range = {std::min(range->low, cost), std::max(range->high, cost)};
        }
    };
    for (Action& action : actions) {
        widen(action.eventRange, action.price.ifEvent);
        widen(action.noEventRange, action.price.ifNoEvent);
    }
}

Price CostTable::holdPrice() const {
    Price dearest = actions.front().price;
    for (const Action& action : actions) {
        dearest = {std::max(dearest.ifEvent, action.price.ifEvent),
                   std::max(dearest.ifNoEvent, action.price.ifNoEvent)};
    }
    return hold.value_or(dearest);
}

std::vector<double> CostTable::thresholds() const {
    // A cut lies at the first probability where some action above it beats every action below it.
    std::vector<double> cuts;
    for (std::size_t cut = 1; cut < actions.size(); ++cut) {
        double first = kInfinity;
        for (std::size_t upper = cut; upper < actions.size(); ++upper) {
            double beatsAll = -kInfinity;
            for (std::size_t lower = 0; lower < cut; ++lower) {
                beatsAll = std::max(beatsAll, crossing(actions[lower].price, actions[upper].price));
            }
            first = std::min(first, beatsAll);
        }
        cuts.push_back(cuts.empty() ? first : std::max(first, cuts.back()));
    }
    return cuts;
}

std::vector<std::string> CostTable::neverCheapest() const {
    const std::vector<double> cuts = thresholds();
    std::vector<std::string> names;
    for (std::size_t i = 0; i < actions.size(); ++i) {
        const double from = i == 0 ? 0 : std::max(0.0, cuts[i - 1]);
        const double to = i == cuts.size() ? 1 : std::min(1.0, cuts[i]);
        if (!exceeds(to, from)) {
            names.push_back(actions[i].name);
        }
    }
    return names;
}

} // namespace calibrant
