#pragma once

#include "contract/summary.h"

#include <variant>

namespace calibrant {

// A report for people, as every kind is put together and every medium renders it. Its texts may be users' own, so a
// renderer escapes them.

struct Paragraph {
    std::string text;
    /// Whether it belongs to the paragraph before it.
    bool isDetail = false;
};

struct ReportTable {
    /// An `l` or an `r` for each column.
    std::string alignment;
    /// Empty where the first column names the rows.
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows = {};
};

/// Which plots stand side by side. A medium that has pictures draws them from the analysis.
struct ReportFigure {
    enum class Plot : std::uint8_t { Reliability, TotalCost, AvoidableCost, ExpectedCosts };

    std::vector<Plot> plots;
};

struct ReportSection {
    /// May be empty.
    std::string title;
    std::vector<std::variant<Paragraph, ReportTable, ReportFigure>> blocks = {};
    bool startsPage = false;

    void say(std::string text) { blocks.emplace_back(Paragraph{std::move(text)}); }
    void say(const std::vector<std::string>& paragraphs) {
        std::ranges::for_each(paragraphs, [this](const std::string& text) { say(text); });
    }
};

using ReportSections = std::vector<ReportSection>;

inline ReportTable tableOf(const std::vector<SummaryLine>& lines) {
    ReportTable table{"ll", {}};
    for (const SummaryLine& line : lines) {
        table.rows.push_back({line.heading, line.text});
    }
    return table;
}

} // namespace calibrant
