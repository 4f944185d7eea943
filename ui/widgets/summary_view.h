#pragma once

#include "contract/summary.h"

#include <QTextBrowser>

namespace calibrant {

/// Headings and texts, which scroll, and can be selected and copied.
class SummaryView : public QTextBrowser {
public:
    explicit SummaryView(const QString& name);
    void display(std::vector<SummaryLine> lines);

private:
    void changeEvent(QEvent* event) override;
    void render();

    std::vector<SummaryLine> lines_;
};

} // namespace calibrant
