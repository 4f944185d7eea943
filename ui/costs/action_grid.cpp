#include "costs/action_grid.h"

#include "study/cost_edits.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"

namespace calibrant {

ActionGrid::ActionGrid(StudyDocument& document) : DocumentView(document), grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(4);
    grid_->setColumnStretch(0, 1);
    grid_->addWidget(label("Action", Tone::Muted), 0, 0);
    grid_->addWidget(label("If the event happens", Tone::Muted), 0, 1, Qt::AlignRight);
    grid_->addWidget(label("If it does not", Tone::Muted), 0, 2, Qt::AlignRight);
    connect(&document, &StudyDocument::opened, this, [this] { order_.forget(); });
    // All are made now, so that Tab goes through them in order.
    while (lines_.size() < kMaxActions) {
        addLine();
    }
}

void ActionGrid::setGroup(std::optional<std::string> group) {
    group_ = std::move(group);
    refreshIfShown();
}

void ActionGrid::addLine() {
    const std::size_t index = lines_.size();
    const QString which = QString("action %1").arg(index + 1);
    const auto costBox = [&](const QString& outcomeName, double Price::* outcome) {
        auto* box = new NumberBox("Cost of " + which + outcomeName, 9);
        connect(box, &NumberBox::refused, this, [this, index, which](QString message) {
            Q_EMIT document().refused(message.replace("of " + which, "of " + lines_[index].name->text()));
        });
        connect(box, &NumberBox::entered, this, [=, this](double cost) {
            document().edit("change a cost",
                            [&](Terms& terms) { setCost(terms, order_.actionOn(index), outcome, cost, group_); });
        });
        return box;
    };
    const Line line{textBox("Name of " + which), costBox(" if the event happens", &Price::ifEvent),
                    costBox(" if it does not", &Price::ifNoEvent), link("Remove", [this, index] {
                        document().edit("remove an action",
                                        [&](Terms& terms) { calibrant::removeAction(terms, order_.actionOn(index)); });
                    })};
    line.remove->setAccessibleName("Remove " + which);
    connect(line.name, &QLineEdit::editingFinished, this, [this, index, box = line.name] {
        if (box->isModified()) {
            box->setModified(false);
            document().edit("rename an action", [&](Terms& terms) {
                renameAction(terms, order_.actionOn(index), box->text().trimmed().toStdString());
            });
        }
    });
    const int row = static_cast<int>(index) + 1;
    grid_->addWidget(line.name, row, 0);
    grid_->addWidget(line.ifEvent, row, 1, Qt::AlignRight);
    grid_->addWidget(line.ifNoEvent, row, 2, Qt::AlignRight);
    grid_->addWidget(line.remove, row, 3);
    lines_.push_back(line);
}

void ActionGrid::refresh() {
    const bool hasTable = policy() != nullptr && (!group_ || policy()->memberIndex(*group_));
    const std::vector<Action> actions =
        hasTable ? (group_ ? policy()->costsOf(*group_) : policy()->costs).actions : std::vector<Action>();
    order_.follow(actions);
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        const Line& line = lines_[i];
        for (QWidget* box : std::initializer_list<QWidget*>{line.name, line.ifEvent, line.ifNoEvent}) {
            box->setVisible(i < actions.size());
        }
        line.remove->setVisible(i < actions.size() && actions.size() > 2 && !group_);
        if (i < actions.size()) {
            const Action& action = actions[order_.actionOn(i)];
            if (!line.name->isModified() && line.name->text() != qs(action.name)) {
                line.name->setText(qs(action.name));
            }
            line.name->setEnabled(!group_);
            line.ifEvent->display(action.price.ifEvent);
            line.ifNoEvent->display(action.price.ifNoEvent);
        }
    }
}

} // namespace calibrant
