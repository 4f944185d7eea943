#include "cohort/labels_and_dates.h"

#include "base/format.h"

#include <algorithm>

namespace calibrant {
namespace {

struct LabelPair {
    const char* positive;
    const char* negative;
};
constexpr std::array<LabelPair, 5> kPlainPairs{{{"1", "0"}, {"1", "-1"}, {"true", "false"}, {"yes", "no"}, {"t", "f"}}};

class LabelInference {
public:
    LabelInference(const Findings& findings, const ImportSettings& settings) : settings_(settings) {
        // They may be why a label is missing.
        for (const BadRows& bad : findings.badRows) {
            shapeFaults_ += bad.kind == BadRows::Kind::Shape ? bad.describeAll() + '\n' : "";
        }
        for (const LabelCount& label : findings.labelsByCount()) {
            if (!isMissing(label.spelling) ||
                labelKey(label.spelling) == labelKey(settings.negative.empty() ? "0" : settings.negative)) {
                values_.push_back(label);
                counts_[labelKey(label.spelling)] = label.count;
            }
        }
    }

    std::optional<Question> settle(Conventions& conventions) const {
        if (settings_.positive.empty()) {
            return settlePlainPair(conventions);
        }
        conventions.positive = labelKey(settings_.positive);
        if (countOf(conventions.positive) == 0 && (counts_.size() > 1 || settings_.negative.empty())) {
            return ask("The event's label " + inQuotes(settings_.positive) + " does not occur.", "--positive");
        }
        if (!settings_.negative.empty()) {
            conventions.negative = labelKey(settings_.negative);
            return conventions.negative == conventions.positive
                       ? ask("One label cannot mean both event and no event.", "--negative")
                       : std::nullopt;
        }
        std::vector<LabelCount> others = values_;
        std::erase_if(others,
                      [&](const LabelCount& label) { return labelKey(label.spelling) == conventions.positive; });
        conventions.negative = others.empty() ? "no " + conventions.positive : labelKey(others[0].spelling);
        if (const auto partner = partnerOf(conventions.positive)) {
            conventions.negative = *partner;
        } else if (others.size() > 1 && others[0].count == others[1].count) {
            return ask("Which label means that the event did not happen?", "--negative");
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::uint64_t countOf(const std::string& key) const {
        return counts_.contains(key) ? counts_.at(key) : 0;
    }

    /// The plain pair that covers most rows. Half a pair will do only where there is no other label.
    [[nodiscard]] std::optional<LabelPair> plainPair() const {
        std::optional<LabelPair> best;
        std::uint64_t mostRows = 0;
        for (const LabelPair& pair : kPlainPairs) {
            const std::uint64_t rows = countOf(pair.positive) + countOf(pair.negative);
            const bool isWhole = countOf(pair.positive) > 0 && countOf(pair.negative) > 0;
            if (rows > mostRows && (isWhole || counts_.size() == 1)) {
                best = pair;
                mostRows = rows;
            }
        }
        return best;
    }

    [[nodiscard]] std::optional<std::string> partnerOf(const std::string& key) const {
        const auto pair = plainPair();
        if (!pair || (key != pair->positive && key != pair->negative)) {
            return std::nullopt;
        }
        return key == pair->positive ? pair->negative : pair->positive;
    }

    std::optional<Question> settlePlainPair(Conventions& conventions) const {
        const auto pair = settings_.negative.empty() ? plainPair() : std::nullopt;
        if (pair) {
            conventions.positive = pair->positive;
            conventions.negative = pair->negative;
        }
        return pair ? std::nullopt : ask("Which label means that the event happened?", "--positive");
    }

    [[nodiscard]] std::optional<Question> ask(const std::string& question, const std::string& option) const {
        if (values_.empty()) {
            // No row got as far as a label, and the bad rows or the filters say why.
            return std::nullopt;
        }
        std::vector<std::string> shown;
        for (std::size_t i = 0; i < std::min<std::size_t>(values_.size(), 6); ++i) {
            shown.push_back(inQuotes(values_[i].spelling) + " (" +
                            format::counted(static_cast<double>(values_[i].count), "row") + ", first on line " +
                            std::to_string(values_[i].firstLine) + ")");
        }
        return Question{Question::About::Labels,
                        InputError(shapeFaults_ + question + " The column " + inQuotes(settings_.label) + " holds " +
                                       join(shown) + (values_.size() > shown.size() ? " and more." : "."),
                                   "Name it with " + option + ".")};
    }

    const ImportSettings& settings_;
    std::string shapeFaults_;
    std::vector<LabelCount> values_;
    std::map<std::string, std::uint64_t> counts_;
};

std::optional<Question> settleDateOrder(const DateOrderEvidence& seen, DateOrder& order) {
    if (order != DateOrder::Unstated) {
        return std::nullopt;
    }
    if (seen.leavesYearInDoubt()) {
        return Question{
            Question::About::Dates,
            InputError("Dates such as " + inQuotes(seen.maybeYearFirst) +
                           " can be read two ways or more. If the year comes first, save them with years of "
                           "four digits. If not, does the day or the month come first?",
                       "Say so with --date-order day-first or month-first.")};
    }
    if (seen.dayFirst != seen.monthFirst) {
        order = seen.dayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
    } else if (seen.dayFirst || !seen.ambiguous.empty()) {
        const std::string doubt = seen.dayFirst
                                      ? "Some dates have the day first and others the month."
                                      : "Dates such as " + inQuotes(seen.ambiguous) + " can be read two ways.";
        return Question{Question::About::Dates, InputError(doubt + " Does the day or the month come first?",
                                                           "Say so with --date-order day-first or month-first.")};
    }
    return std::nullopt;
}

} // namespace

std::optional<bool> plainOutcome(std::string_view key) {
    for (const auto& [positive, negative] : kPlainPairs) {
        if (key == positive || key == negative) {
            return key == positive;
        }
    }
    return std::nullopt;
}

std::optional<InputError> doubtAboutFilters(const Findings& findings) {
    if (!findings.unmatchedDate) {
        return std::nullopt;
    }
    return InputError(*findings.unmatchedDate, "Or change the filter given with --where.");
}

Inference inferConventions(const Findings& findings, const ImportSettings& settings) {
    Inference inference;
    inference.conventions.marks = findings.marks;
    inference.conventions.dateOrder = settings.dateOrder;
    inference.question = settleDateOrder(findings.dates, inference.conventions.dateOrder);
    if (settings.count.empty()) {
        if (auto question = LabelInference(findings, settings).settle(inference.conventions)) {
            inference.question = std::move(question);
        }
    }
    return inference;
}

} // namespace calibrant
