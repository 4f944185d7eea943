#include "widgets/sub_tabs.h"

#include "widgets/controls.h"

#include <QStackedWidget>
#include <QTabBar>

namespace calibrant {

SubTabs::SubTabs(const QString& name, const std::vector<std::pair<QString, QWidget*>>& parts, QWidget* beside) {
    auto* tabs = new QTabBar;
    auto* stack = new QStackedWidget;
    tabs->setAccessibleName(name);
    tabs->setObjectName("subTabs");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    for (const auto& [title, part] : parts) {
        tabs->addTab(title);
        stack->addWidget(part);
    }
    connect(tabs, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
    setLayout(column({row({tabs, Stretch{}, beside != nullptr ? beside : label()}), Grow{stack}}, 8));
}

} // namespace calibrant
