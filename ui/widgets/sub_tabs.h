#pragma once

#include <QWidget>

namespace calibrant {

/// The parts of a page, one at a time.
class SubTabs : public QWidget {
public:
    /// `beside` goes at the right of the tabs.
    SubTabs(const QString& name, const std::vector<std::pair<QString, QWidget*>>& parts, QWidget* beside = nullptr);
};

} // namespace calibrant
