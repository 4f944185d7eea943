#include "contract/term_fields.h"

#include "study/cost_edits.h"
#include "widgets/controls.h"

#include <QLineEdit>

namespace calibrant {
namespace {

using Text = std::optional<std::string>;

Text textOf(const FieldTexts& texts, std::string_view key) {
    const auto found = texts.find(key);
    return found == texts.end() ? "" : found->second;
}

void setText(FieldTexts& texts, std::string_view key, const std::string& text) {
    texts.erase(std::string(key));
    if (!text.empty()) {
        texts.emplace(key, text);
    }
}

void setHorizon(Terms& terms, const std::string& text) {
    bool isWhole = false;
    const std::int64_t days = qs(text).toUInt(&isWhole);
    if (!isWhole && !text.empty()) {
        throw InputError("Days until the outcome is known must be a whole number such as 30, not " + inQuotes(text) +
                         ".");
    }
    terms.scope.horizonDays = isWhole ? std::optional(days) : std::nullopt;
}

} // namespace

TermFields::TermFields() : grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(6);
    grid_->setColumnStretch(1, 1);
    grid_->setColumnStretch(3, 1);
}

void TermFields::addHeading(const QString& text) {
    cell_ += cell_ % 2;
    QLabel* title = heading(text);
    title->setContentsMargins(0, cell_ > 0 ? 8 : 0, 0, 0);
    grid_->addWidget(title, cell_ / 2, 0, 1, 4);
    cell_ += 2;
}

void TermFields::add(Field field, std::string_view example) {
    field.caption = label(field.name);
    field.caption->setIndent(cell_ % 2 * 12);
    field.box = textBox(field.name, (field.required ? "e.g. " : "optional, e.g. ") + qs(example));
    connect(field.box, &QLineEdit::editingFinished, this, &TermFields::edited);
    connect(field.box, &QLineEdit::textEdited, this, [box = field.box] { setTone(box, Tone::Plain); });
    grid_->addWidget(field.caption, cell_ / 2, cell_ % 2 * 2);
    grid_->addWidget(field.box, cell_ / 2, cell_ % 2 * 2 + 1);
    ++cell_;
    fields_.push_back(std::move(field));
}

void TermFields::addWindow() {
    const std::size_t first = windowField_ = fields_.size();
    const auto get = [](Day DateRange::* end) {
        return [end](const Terms& terms) -> Text { return terms.scope.window ? toText(*terms.scope.window.*end) : ""; };
    };
    add({"Cases evaluated from", true, get(&DateRange::from),
         [](Terms& /*terms*/, const std::string& text) {
             std::ignore = text.empty() ? Day{} : parseDay(text, "The first day");
         }},
        "2026-07-01");
    add({"Cases evaluated to", true, get(&DateRange::to),
         [this, first](Terms& terms, const std::string& to) {
             const std::string from = fields_[first].box->text().trimmed().toStdString();
             terms.scope.window.reset();
             if (!from.empty() && !to.empty()) {
                 terms.scope.window = {parseDay(from, "The first day"), parseDay(to, "The last day")};
             }
         }},
        "2026-09-30");
}

void TermFields::addScope() {
    add({"Policy name", true, [](const Terms& terms) -> Text { return terms.policyName; },
         [](Terms& terms, const std::string& text) { terms.policyName = text; }},
        "chargeback-review");
    for (const TermField& field : kScopeFields) {
        add({qs(field.label), true, [&field](const Terms& terms) { return textOf(terms.scope.names, field.key); },
             [&field](Terms& terms, const std::string& text) { setText(terms.scope.names, field.key, text); }},
            field.example);
    }
    add({"Days until outcome is known", true,
         [](const Terms& terms) -> Text {
             return terms.scope.horizonDays ? std::to_string(*terms.scope.horizonDays) : "";
         },
         setHorizon},
        "30");
    addWindow();
}

void TermFields::addOwners() {
    for (const TermField& field : kOwnerFields) {
        add({qs(field.label) + " owner", field.required,
             [&field](const Terms& terms) { return textOf(terms.owners, field.key); },
             [&field](Terms& terms, const std::string& text) { setText(terms.owners, field.key, text); }},
            field.example);
    }
}

void TermFields::addActionName(const QString& name, bool isLast, std::string_view example) {
    add({name, true,
         [isLast](const Terms& terms) {
             return terms.costs && terms.costs->actions.size() == 2 ? Text(terms.costs->actions[isLast ? 1 : 0].name)
                                                                    : Text();
         },
         [isLast](Terms& terms, const std::string& text) {
             if (terms.costs && !text.empty()) {
                 renameAction(terms, isLast ? 1 : 0, text);
             }
         }},
        example);
}

void TermFields::addCostTerms() {
    const auto addOfCosts = [&](const QString& name, bool required, std::string CostTable::* member,
                                std::string_view example) {
        add({name, required, [member](const Terms& terms) { return terms.costs ? Text(*terms.costs.*member) : Text(); },
             [member](Terms& terms, const std::string& text) {
                 if (terms.costs) {
                     *terms.costs.*member = text;
                 }
             }},
            example);
    };
    addOfCosts("Cost table version", true, &CostTable::version, "2027-q1");
    addOfCosts("Unit of the costs", false, &CostTable::unit, "USD");
    addActionName("Action below the threshold", false, "auto-clear");
    addActionName("Action from the threshold", true, "manual-review");
    add({"Notes", false, [](const Terms& terms) -> Text { return terms.notes; },
         [](Terms& terms, const std::string& text) { terms.notes = text; }},
        "what costs include");
    add({"Reason for this threshold", true,
         [](const Terms& terms) { return terms.rule.chosen() != nullptr ? Text(terms.rule.reason) : Text(); },
         [](Terms& terms, const std::string& text) { terms.rule.reason = text; }},
        "too few reviewers");
}

void TermFields::display(const Terms& terms) {
    for (const Field& field : fields_) {
        const Text text = field.get(terms);
        field.caption->setVisible(text.has_value());
        field.box->setVisible(text.has_value());
        if (const QString shown = qs(text.value_or("")); shown != field.box->text() && !field.box->isModified()) {
            field.box->setText(shown);
            field.box->setCursorPosition(0);
        }
    }
}

bool TermFields::isTypedIn() const {
    return std::ranges::any_of(fields_, [](const Field& field) { return field.box->isModified(); });
}

bool TermFields::hasHalfAWindow() const {
    return fields_[windowField_].box->text().isEmpty() != fields_[windowField_ + 1].box->text().isEmpty();
}

void TermFields::forgetTyping() {
    for (const Field& field : fields_) {
        field.box->setModified(false);
    }
}

QString TermFields::read(Terms& terms, bool mustBeComplete) {
    QString firstFault;
    for (const Field& field : fields_) {
        if (field.box->isHidden()) {
            continue;
        }
        const std::string text = field.box->text().trimmed().toStdString();
        QString fault = mustBeComplete && field.required && text.empty()
                            ? "Fill in the marked boxes, starting with “" + field.name + "”."
                            : "";
        try {
            Terms edited = terms;
            field.set(edited, text);
            edited.check();
            terms = std::move(edited);
        } catch (const InputError& error) {
            fault = error.what();
        }
        setTone(field.box, fault.isEmpty() ? Tone::Plain : Tone::Bad);
        if (firstFault.isEmpty() && !fault.isEmpty()) {
            firstFault = fault;
            if (mustBeComplete) {
                field.box->setFocus();
            }
        }
    }
    return firstFault;
}

} // namespace calibrant
