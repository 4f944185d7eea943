#pragma once

#include "base/error.h"
#include "cohort/findings.h"

namespace calibrant {

/// What a cell cannot say of itself, and the whole file has to.
struct Conventions {
    /// By labelKey().
    std::string positive = "1";
    std::string negative = "0";
    DecimalMarks marks;
    DateOrder dateOrder = DateOrder::Unstated;
    bool operator==(const Conventions&) const = default;
};

/// Something that only the user can settle, because a wrong guess would change the result.
struct Question {
    enum class About : std::uint8_t { Labels, Dates, Cells };
    About about;
    InputError error;
};

struct Inference {
    Conventions conventions;
    std::optional<Question> question;
};

/// Whether a label such as 1, -1, true or no, by its labelKey(), means "event". Nothing for any other label.
std::optional<bool> plainOutcome(std::string_view key);

/// Where a filter has compared a date with a spreadsheet's serial number, which is never equal to it.
std::optional<InputError> doubtAboutFilters(const Findings& findings);

/// Depends on counts alone, and so not on the order of the rows.
Inference inferConventions(const Findings& findings, const ImportSettings& settings);

} // namespace calibrant
