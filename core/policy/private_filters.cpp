#include "policy/private_filters.h"

#include "base/text.h"

#include <algorithm>

namespace calibrant {
namespace {

constexpr std::string_view kComparisonMarks = "!=<>";

/// In lower case: customer_id, "Customer ID" and customerId all give customer and id.
std::vector<std::string> wordsIn(std::string_view name) {
    std::vector<std::string> words(1);
    char last = ' ';
    for (const char c : name) {
        const bool isUpper = c >= 'A' && c <= 'Z';
        const bool isPart =
            isUpper || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || static_cast<unsigned char>(c) > 127;
        if (!isPart || (isUpper && last >= 'a' && last <= 'z')) {
            words.emplace_back();
        }
        words.back() += isPart ? asciiLower({&c, 1}) : "";
        last = c;
    }
    std::erase(words, "");
    return words;
}

/// Where the comparison starts and ends.
std::pair<std::size_t, std::size_t> comparisonIn(std::string_view filter) {
    std::size_t start = std::min(filter.find_first_of("=<>"), filter.size());
    start -= start > 0 && filter[start - 1] == '!' ? 1 : 0;
    return {start, std::min({filter.find_first_not_of(kComparisonMarks, start), start + 2, filter.size()})};
}

/// A code with five digits in a row, such as K-204817, that is no month or day and no stand-in such as 99999.
bool isSerialNumber(std::string_view value) {
    std::size_t digits = 0;
    std::size_t longest = 0;
    for (const char c : value) {
        digits = c >= '0' && c <= '9' ? digits + 1 : 0;
        longest = std::max(longest, digits);
    }
    const bool isDate = longest == value.size() && (longest == 6 || longest == 8) &&
                        (value.starts_with("19") || value.starts_with("20")) && value.substr(4, 2) >= "01" &&
                        value.substr(4, 2) <= "12";
    return longest >= 5 && !isDate && value.find_first_of(".,") == std::string_view::npos &&
           value.find_first_not_of("-9") != std::string_view::npos;
}

} // namespace

bool isPrivateFilter(std::string_view filter, const ImportSettings& settings) {
    const auto [start, end] = comparisonIn(filter);
    const std::vector<std::string> words = wordsIn(filter.substr(0, start));
    const auto isColumn = [name = join(words, "")](const std::string& column) {
        return !column.empty() && join(wordsIn(column), "") == name;
    };
    const auto endsInOneOf = [&](std::string_view list) {
        return !words.empty() && std::ranges::count(split(list, ' '), words.back()) > 0;
    };
    const auto startsWithOneOf = [&](std::string_view list) {
        return !words.empty() && std::ranges::count(split(list, ' '), words.front()) > 0;
    };
    const bool namesAPerson = startsWithOneOf("customer client user account patient member person employee applicant "
                                              "borrower case row record observation card phone first last full") &&
                              (words.size() == 1 || endsInOneOf("id no nr number name key"));
    const std::string_view sign = filter.substr(start, end - start);
    const bool leavesOneOut = (sign == "!=" || sign == "<>") && isSerialNumber(trimmed(filter.substr(end)));
    return leavesOneOut || std::ranges::any_of(settings.id, isColumn) || isColumn(settings.entity) || namesAPerson ||
           isColumn("id") || isColumn("name") ||
           endsInOneOf("email mail phone ssn iban mrn uuid guid passport surname username address ip") ||
           filter.find('@', end) != std::string_view::npos || sealedPartOf(filter);
}

std::string withValueWithheld(std::string_view filter, std::string_view sealed) {
    const auto [start, end] = comparisonIn(filter);
    const std::string_view sign = filter.substr(start, end - start);
    return std::string(trimmed(filter.substr(0, start))) + ' ' + std::string(sign == "<>" ? "!=" : sign) + ' ' +
           std::string(kWithheld) + (sealed.empty() ? "" : ":") + std::string(sealed) + ')';
}

std::optional<std::string_view> sealedPartOf(std::string_view filter) {
    std::string_view value = trimmed(filter.substr(comparisonIn(filter).second));
    if (!value.starts_with(kWithheld) || !value.ends_with(')')) {
        return std::nullopt;
    }
    value = value.substr(kWithheld.size(), value.size() - kWithheld.size() - 1);
    return value.substr(value.starts_with(':') ? 1 : 0);
}

ImportSettings withoutPrivateValues(ImportSettings settings) {
    for (std::vector<std::string>* filters : {&settings.where, &settings.queryWhere}) {
        for (std::string& filter : *filters) {
            filter = isPrivateFilter(filter, settings) ? withValueWithheld(filter) : filter;
        }
    }
    return settings;
}

} // namespace calibrant
