#include "monitor/live_days.h"

#include "policy/group_rules.h"

#include <numeric>

namespace calibrant {
namespace {

using DayCounts = std::map<Day, LiveDays>;

LiveDays noCasesOn(Day day, const ResolvedPolicy& terms) {
    return {.days = {day, day},
            .byBin = std::vector<double>(terms.binCount() + 1),
            .byAction = std::vector<double>(terms.costs.actions.size())};
}

DayCounts countByDay(const LiveLog& log, Instant at) {
    const ResolvedPolicy& terms = log.contract.terms;
    const Decider bins(terms);
    const GroupRules groupRules(terms);
    std::vector<const GroupRule*> rules;
    std::ranges::transform(log.groupNames, std::back_inserter(rules),
                           [&](const std::string& name) { return groupRules.forGroup(name); });
    DayCounts counts;
    const auto countsOn = [&](Day day) { return &counts.try_emplace(day, noCasesOn(day, terms)).first->second; };
    LiveDays* today = nullptr;
    for (const LiveCase& one : log.cases) {
        const Day day = dayOf(one.decidedAt);
        today = today != nullptr && today->days.from == day ? today : countsOn(day);
        ++today->decisions;
        today->labelled += one.isLabelled() ? 1 : 0;
        if (!std::isnan(one.probability)) {
            const std::ptrdiff_t bin = bins.binOf(one.probability);
            ++(bin < 0 ? today->byBin.back() : today->byBin[bin]);
        }
        if (one.isHeld()) {
            ++today->heldBy[one.reason.value()];
            continue;
        }
        const GroupRule* groupRule = rules[one.group];
        ++today->byAction[terms.capacity && groupRule != nullptr ? groupRule->decider.actionFor(one.probability)
                                                                 : one.action];
        if (log.outcomeDueAt(one) <= at && (one.isAudited || terms.auditShare == 0)) {
            ++today->due;
            today->dueLabelled += one.isLabelled() ? 1 : 0;
        }
    }
    for (const auto& [day, records] : log.disputedByDay) {
        countsOn(day)->disputed = records;
    }
    return counts;
}

/// Those that end on or before `last` and start at most kRecentDays before `reference`.
std::vector<LiveDays> stretchesUpTo(const DayCounts& counts, Day reference, Day last) {
    std::vector<LiveDays> stretches;
    const auto end = counts.upper_bound(last);
    const auto startOfLast = [&](int days) { return counts.lower_bound({reference.number - days + 1}); };
    for (auto day = startOfLast(LogWindows::kRecentDays); day != end && counts.size() > 1; ++day) {
        stretches.push_back(day->second);
    }
    std::ptrdiff_t longest = 1;
    for (const int days : {3, 7, LogWindows::kRecentDays}) {
        const auto start = startOfLast(days);
        if (const auto size = std::distance(start, end); size > longest && size < std::ssize(counts)) {
            longest = size;
            LiveDays& sum = stretches.emplace_back(start->second);
            std::for_each(std::next(start), end, [&](const auto& day) { sum += day.second; });
        }
    }
    return stretches;
}

} // namespace

double LiveDays::held() const {
    return std::accumulate(heldBy.begin(), heldBy.end(), 0.0,
                           [](double sum, const auto& entry) { return sum + entry.second; });
}

double LiveDays::scored() const {
    return std::accumulate(byBin.begin(), byBin.end(), 0.0);
}

LiveDays& LiveDays::operator+=(const LiveDays& other) {
    days = {std::min(days.from, other.days.from), std::max(days.to, other.days.to)};
    for (double LiveDays::* count :
         {&LiveDays::decisions, &LiveDays::labelled, &LiveDays::due, &LiveDays::dueLabelled, &LiveDays::disputed}) {
        this->*count += other.*count;
    }
    for (const auto& [reason, count] : other.heldBy) {
        heldBy[reason] += count;
    }
    std::ranges::transform(byBin, other.byBin, byBin.begin(), std::plus());
    std::ranges::transform(byAction, other.byAction, byAction.begin(), std::plus());
    return *this;
}

LogWindows::LogWindows(const LiveLog& log, Instant at) {
    const DayCounts counts = countByDay(log, at);
    whole = noCasesOn(counts.empty() ? Day{} : counts.begin()->first, log.contract.terms);
    std::optional<Day> lastDueDay;
    for (const auto& [day, cases] : counts) {
        whole += cases;
        lastDueDay = cases.due > 0 ? day : lastDueDay;
    }
    // A record from a clock that ran ahead must not push the real days out of view.
    const auto future = counts.upper_bound(dayOf(at));
    recent = stretchesUpTo(counts, future == counts.begin() ? whole.days.to : std::prev(future)->first, whole.days.to);
    if (lastDueDay) {
        lastDue = stretchesUpTo(counts, *lastDueDay, *lastDueDay);
    }
}

} // namespace calibrant
