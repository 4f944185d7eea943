#include "import/roles_form.h"

#include "base/format.h"
#include "widgets/controls.h"

#include <QCheckBox>
#include <QComboBox>

namespace calibrant {
namespace {

std::string chosenIn(const QComboBox* box) {
    return box->currentData().toString().toStdString();
}

} // namespace

RolesForm::RolesForm()
    : grid_(new QGridLayout(this)), idLayout_(row({}, 4)),
      scale_(comboBox("Scores are",
                      {"Probabilities, 0 to 1", "Percentages, 0 to 100", "Log-odds (logits)", "Raw, such as margins"},
                      [this](int index) {
                          settings_.scale = static_cast<Scale>(index);
                          Q_EMIT edited();
                      })),
      positive_(comboBox("Event is", {}, [this](int /*index*/) { chooseLabel(&ImportSettings::positive, positive_); })),
      negative_(
          comboBox("No event is", {}, [this](int /*index*/) { chooseLabel(&ImportSettings::negative, negative_); })),
      dateOrder_(comboBox("Date order", {"As the dates show", "Day first: 31/01/2027", "Month first: 01/31/2027"},
                          [this](int index) {
                              settings_.dateOrder = static_cast<DateOrder>(index);
                              Q_EMIT edited();
                          })),
      onePerEntity_(new QCheckBox("Keep one row of each")), reverse_(new QCheckBox("A higher score means less risk")) {
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(5);
    grid_->setColumnStretch(1, 1);
    grid_->setColumnStretch(3, 1);
    place("Score", addRole("Score", &ImportSettings::score, "The model's output for each case."), 0, 0);
    place("Scores are", scale_, 0, 1);
    grid_->addWidget(reverse_, 1, 1, 1, 3);
    place("Outcome", addRole("Outcome", &ImportSettings::label, "What really happened: the label."), 2, 0);
    place("Event is", positive_, 2, 1);
    place("Weight",
          addRole("Weight", &ImportSettings::weight, "Sampling weights: how many real cases a sampled row stands for."),
          3, 0);
    place("No event is", negative_, 3, 1);
    place("Date",
          addRole("Date", &ImportSettings::time,
                  "When the case was scored. It shows whether the evidence is final and recent."),
          4, 0);
    place("Date order", dateOrder_, 4, 1);
    place("Entity",
          addRole("Entity", &ImportSettings::entity, "The person, card or account behind a row. None may count twice."),
          5, 0);
    place("", onePerEntity_, 5, 1);
    place("Group", addRole("Group", &ImportSettings::by, "A column such as region, to judge each of its values apart."),
          6, 0);
    place("Case id", widgetOf(idLayout_), 6, 1);
    place("Case count",
          addRole("Case count", &ImportSettings::count,
                  "For grouped rows, in place of an outcome: how many cases a row stands for."),
          7, 0);
    place("Event count",
          addRole("Event count", &ImportSettings::events, "For grouped rows: how many of a row's cases were events."),
          7, 1);
    reverse_->setToolTip(
        asTooltip("For scorecard points where high is safe, or the probability of no event. The scores "
                  "are reversed as they are read."));
    connect(reverse_, &QCheckBox::clicked, this, [this](bool checked) {
        settings_.reverse = checked;
        Q_EMIT edited();
    });
    connect(onePerEntity_, &QCheckBox::clicked, this, [this](bool checked) {
        settings_.onePerEntity = checked;
        Q_EMIT edited();
    });
}

void RolesForm::place(const QString& name, QWidget* field, int line, int side) {
    QLabel* caption = label(name);
    caption->setIndent(side * 10);
    grid_->addWidget(caption, line, 2 * side);
    grid_->addWidget(field, line, 2 * side + 1);
}

QComboBox* RolesForm::addRole(const QString& name, std::string ImportSettings::* role, const QString& explanation) {
    QComboBox* box = comboBox(
        name, {}, [this, role, index = roles_.size()](int /*index*/) { choose(role, chosenIn(roles_[index].first)); });
    box->setToolTip(asTooltip(explanation));
    roles_.emplace_back(box, role);
    return box;
}

void RolesForm::choose(std::string ImportSettings::* role, const std::string& column) {
    settings_.*role = column;
    settings_.asksAboutWeight &= role != &ImportSettings::weight;
    const bool groupsRows = (role == &ImportSettings::count || role == &ImportSettings::events) && !column.empty();
    if (role == &ImportSettings::label) {
        settings_.count = settings_.events = "";
    } else if (groupsRows) {
        settings_.label = settings_.entity = "";
        settings_.id.clear();
    }
    if (role == &ImportSettings::label || groupsRows) {
        settings_.positive = settings_.negative = "";
        positive_->clear();
        negative_->clear();
    }
    settings_.onePerEntity &= !settings_.entity.empty();
    refresh();
    Q_EMIT edited();
}

void RolesForm::chooseLabel(std::string ImportSettings::* meaning, const QComboBox* box) {
    settings_.positive = chosenIn(positive_);
    settings_.negative.clear();
    settings_.*meaning = chosenIn(box);
    Q_EMIT edited();
}

void RolesForm::fillWithColumns(QComboBox* box, const QString& none, const std::string& chosen) const {
    box->clear();
    box->addItem(none);
    for (const std::string& column : columns_) {
        if (!column.empty()) {
            box->addItem(qs(column), qs(column));
        }
    }
    box->setCurrentIndex(std::max(0, box->findData(qs(chosen))));
}

void RolesForm::refreshIds() {
    std::vector<std::string> names = settings_.id;
    std::erase(names, kNoId);
    // One box more than there are columns in the key, to add another.
    while (ids_.size() <= names.size()) {
        ids_.push_back(comboBox(ids_.empty() ? "Case id" : QString("Case id, part %1").arg(ids_.size() + 1), {},
                                [this](int /*index*/) {
                                    settings_.id.clear();
                                    std::ranges::transform(ids_, std::back_inserter(settings_.id), chosenIn);
                                    std::erase(settings_.id, "");
                                    refreshIds();
                                    Q_EMIT edited();
                                }));
        ids_.back()->setMinimumContentsLength(1);
        ids_.back()->setToolTip(asTooltip(
            "What identifies a case, to check that none counts twice. Choose more columns for a key of several."));
        idLayout_->addWidget(ids_.back());
        setTabOrder(ids_.size() == 1 ? roles_[5].first : ids_[ids_.size() - 2], ids_.back());
    }
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        fillWithColumns(ids_[i], i == 0 ? "None" : "And…", i < names.size() ? names[i] : "");
        ids_[i]->setVisible(i <= names.size());
        ids_[i]->setEnabled(settings_.count.empty());
    }
    settings_.id = names.empty() ? std::vector{std::string(kNoId)} : names;
}

void RolesForm::refresh() {
    for (const auto& [box, role] : roles_) {
        const bool isNeeded =
            role == &ImportSettings::score || (role == &ImportSettings::label && settings_.count.empty());
        fillWithColumns(box, isNeeded ? "Choose…" : "None", settings_.*role);
        if (role == &ImportSettings::weight && settings_.asksAboutWeight) {
            box->setPlaceholderText("Choose…");
            box->setCurrentIndex(-1);
        }
    }
    refreshIds();
    scale_->setCurrentIndex(static_cast<int>(settings_.scale));
    dateOrder_->setCurrentIndex(static_cast<int>(settings_.dateOrder));
    dateOrder_->setEnabled(!settings_.time.empty() || !settings_.where.empty());
    reverse_->setChecked(settings_.reverse);
    onePerEntity_->setChecked(settings_.onePerEntity);
    onePerEntity_->setEnabled(!settings_.entity.empty());
    positive_->setEnabled(positive_->count() > 1);
    negative_->setEnabled(negative_->count() > 1);
}

void RolesForm::display(const std::vector<std::string>& columns, const ImportSettings& settings) {
    columns_ = columns;
    settings_ = settings;
    refresh();
}

void RolesForm::focusWhatIsMissing() {
    const std::array isMissing{settings_.score.empty(), settings_.label.empty() && settings_.count.empty(),
                               settings_.asksAboutWeight};
    roles_[(std::ranges::find(isMissing, true) - isMissing.begin()) % isMissing.size()].first->setFocus();
}

void RolesForm::displayLabels(const Cohort& cohort) {
    const auto& question = cohort.inference.question;
    const bool isSettled = !question || question->about != Question::About::Labels;
    const auto fill = [&](QComboBox* box, const std::string& settled, const std::string& stated) {
        box->clear();
        box->addItem("Choose…");
        for (const LabelCount& value : cohort.findings.labelsByCount()) {
            if (!value.spelling.empty()) {
                box->addItem(qs(value.spelling + " (" + format::counted(static_cast<double>(value.count), "row") + ")"),
                             qs(value.spelling));
                if (labelKey(value.spelling) == (isSettled ? settled : labelKey(stated))) {
                    box->setCurrentIndex(box->count() - 1);
                }
            }
        }
        box->setEnabled(box->count() > 1);
    };
    fill(positive_, cohort.inference.conventions.positive, settings_.positive);
    fill(negative_, cohort.inference.conventions.negative, settings_.negative);
    dateOrder_->setEnabled(dateOrder_->isEnabled() || !cohort.findings.dates.ambiguous.empty());
}

} // namespace calibrant
