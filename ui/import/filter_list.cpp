#include "import/filter_list.h"

#include "cohort/row_filter.h"
#include "widgets/controls.h"

#include <QComboBox>
#include <QLineEdit>

namespace calibrant {

FilterList::FilterList()
    : layout_(column({}, 4)), add_(link("Add a filter", [this] { addLine().column->setFocus(); })) {
    setLayout(column({layout_, add_}, 4));
}

const FilterList::Line& FilterList::addLine() {
    const auto changed = [this](int /*index*/) { Q_EMIT edited(); };
    // The comparisons are in the order of FilterSign.
    Line line{
        new QWidget, comboBox("Filter column", columns_, changed),
        comboBox("Filter comparison", {"is not", "is at most", "is at least", "is", "is below", "is above"}, changed),
        textBox("Filter value", "test, 0.5 or 2027-01-31")};
    line.comparison->setCurrentIndex(static_cast<int>(FilterSign::Equal));
    connect(line.value, &QLineEdit::textEdited, this, [this, value = line.value] {
        value->setProperty("isSet", true);
        Q_EMIT edited();
    });
    QPushButton* remove = link("Remove", [this, widget = line.widget] {
        std::erase_if(lines_, [&](const Line& other) { return other.widget == widget; });
        widget->deleteLater();
        Q_EMIT edited();
    });
    line.widget->setLayout(row({label("Only where"), Grow{line.column}, line.comparison, Grow{line.value}, remove}, 6));
    layout_->addWidget(line.widget);
    QWidget* previous = add_->previousInFocusChain();
    for (QWidget* next : std::initializer_list<QWidget*>{line.column, line.comparison, line.value, remove, add_}) {
        setTabOrder(std::exchange(previous, next), next);
    }
    return lines_.emplace_back(line);
}

void FilterList::display(const std::vector<std::string>& columns, const std::vector<std::string>& conditions) {
    clear(layout_);
    lines_.clear();
    columns_.clear();
    std::ranges::transform(columns, std::back_inserter(columns_), qs);
    columns_.removeAll(QString());
    for (const std::string& condition : conditions) {
        const Line& line = addLine();
        try {
            const RowFilter filter(condition);
            if (line.column->findText(qs(filter.column()), Qt::MatchFixedString) < 0) {
                line.column->addItem(qs(filter.column()));
            }
            line.column->setCurrentIndex(line.column->findText(qs(filter.column()), Qt::MatchFixedString));
            line.comparison->setCurrentIndex(static_cast<int>(filter.comparison()));
            line.value->setText(qs(filter.value()));
        } catch (const InputError&) {
            // Shown whole, so that it can be mended rather than vanish.
            line.value->setText(qs(condition));
        }
        line.value->setProperty("isSet", true);
    }
}

std::vector<std::string> FilterList::conditions() const {
    std::vector<std::string> conditions;
    for (const Line& line : lines_) {
        if (line.value->property("isSet").toBool()) {
            conditions.push_back(line.column->currentText().toStdString() +
                                 kComparisonNames(static_cast<FilterSign>(line.comparison->currentIndex())) +
                                 line.value->text().toStdString());
        }
    }
    return conditions;
}

} // namespace calibrant
