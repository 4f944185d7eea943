#include "views/steady_order.h"

#include <numeric>

namespace calibrant {

void SteadyOrder::follow(const std::vector<Action>& actions) {
    std::vector<std::size_t> places;
    for (std::size_t line = 0; names_.size() == actions.size() && line < names_.size(); ++line) {
        // One that was renamed is still in its place.
        const auto found = std::ranges::find(actions, names_[line], &Action::name);
        places.push_back(found != actions.end() ? found - actions.begin() : destinations_[line]);
    }
    destinations_.resize(actions.size());
    std::iota(destinations_.begin(), destinations_.end(), 0);
    if (std::ranges::is_permutation(places, destinations_)) {
        destinations_ = places;
    }
    names_.clear();
    std::ranges::transform(destinations_, std::back_inserter(names_),
                           [&](std::size_t place) { return actions[place].name; });
}

} // namespace calibrant
