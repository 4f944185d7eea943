#include "pandas_metadata.h"

#include <arrow/type.h>
#include <arrow/util/formatting.h>
#include <nlohmann/json.hpp>

#include <map>

namespace calibrant {
namespace {

std::int64_t floorDivide(std::int64_t count, std::int64_t size) {
    return count / size - (count % size < 0 ? 1 : 0);
}

std::string timeText(std::int64_t count, arrow::TimeUnit::type unit = arrow::TimeUnit::SECOND) {
    return arrow::internal::StringFormatter<arrow::TimestampType>(arrow::timestamp(unit).get())(
        count, [](std::string_view text) { return std::string(text); });
}

std::string dayText(std::int64_t day) {
    return timeText(day * 86'400).substr(0, 10);
}

} // namespace

std::optional<PandasRange> namedRangeIn(const std::string& metadata, std::int64_t rows) {
    const auto notes = nlohmann::json::parse(metadata, nullptr, false);
    if (!notes.contains("index_columns")) {
        return std::nullopt;
    }
    for (const auto& index : notes["index_columns"]) {
        if (index.is_object() && index.value("kind", "") == "range" && index.contains("name") &&
            index["name"].is_string()) {
            const PandasRange range{index["name"].get<std::string>(), index.at("start").get<std::int64_t>(),
                                    index.at("step").get<std::int64_t>()};
            const long double length = (index.at("stop").get<long double>() - range.start) / range.step;
            return std::ceil(length) == rows || rows == 0 ? std::optional(range) : std::nullopt;
        }
    }
    return std::nullopt;
}

bool isUnnamedIndex(std::string_view column) {
    return (column.starts_with("__index_level_") && column.ends_with("__")) || column == "__null_dask_index__";
}

PandasPeriods::PandasPeriods(const std::string& metadata) {
    // Such as 2W-SUN. The multiple does not change how a period is counted.
    const std::string frequency = nlohmann::json::parse(metadata).at("freq").get<std::string>();
    unit_ = frequency.substr(0, frequency.find('-'));
    unit_.erase(0, unit_.find_first_not_of("0123456789"));
    const std::size_t day = std::string_view("-SUN-MON-TUE-WED-THU-FRI-SAT")
                                .find(frequency.substr(std::min(frequency.find('-'), frequency.size())));
    weekEnd_ = day == std::string_view::npos ? 0 : static_cast<std::int64_t>(day / 4);
}

std::string PandasPeriods::textOf(std::int64_t ordinal) const {
    // Before version 2.2, pandas named the units with other letters.
    static const std::map<std::string, arrow::TimeUnit::type> fine{
        {"s", arrow::TimeUnit::SECOND}, {"S", arrow::TimeUnit::SECOND}, {"ms", arrow::TimeUnit::MILLI},
        {"L", arrow::TimeUnit::MILLI},  {"us", arrow::TimeUnit::MICRO}, {"U", arrow::TimeUnit::MICRO},
        {"ns", arrow::TimeUnit::NANO},  {"N", arrow::TimeUnit::NANO}};
    if (const auto found = fine.find(unit_); found != fine.end()) {
        return timeText(ordinal, found->second);
    }
    if (ordinal < -10'000'000'000 || ordinal > 10'000'000'000) {
        throw std::runtime_error("A period is out of range.");
    }
    if (unit_ == "Y" || unit_ == "A") {
        return std::to_string(1970 + ordinal);
    }
    if (unit_ == "Q" || unit_ == "M") {
        const std::int64_t inYear = unit_ == "Q" ? 4 : 12;
        const std::int64_t years = floorDivide(ordinal, inYear);
        const std::int64_t part = ordinal - years * inYear + 1;
        return std::to_string(1970 + years) + (unit_ == "Q" ? "Q" : (part < 10 ? "-0" : "-")) + std::to_string(part);
    }
    // 1970 began on a Thursday.
    if (unit_ == "W") {
        const std::int64_t last = 7 * ordinal - 4 + weekEnd_;
        return dayText(last - 6) + '/' + dayText(last);
    }
    if (unit_ == "D" || unit_ == "B") {
        return dayText(unit_ == "D" ? ordinal : ordinal + 2 * floorDivide(ordinal + 3, 5));
    }
    if (const bool isHour = unit_ == "h" || unit_ == "H"; isHour || unit_ == "min" || unit_ == "T") {
        return timeText(ordinal * (isHour ? 3600 : 60)).substr(0, 16);
    }
    throw std::runtime_error("Periods of the unit " + unit_ + " are not read. Save them as text.");
}

} // namespace calibrant
