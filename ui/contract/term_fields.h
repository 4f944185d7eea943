#pragma once

#include "policy/terms.h"

#include <QWidget>

#include <functional>

class QGridLayout;
class QLabel;
class QLineEdit;

namespace calibrant {

/// Labelled boxes in two columns, each tied to a term and with an example in it.
class TermFields : public QWidget {
    Q_OBJECT

public:
    TermFields();

    void addHeading(const QString& text);
    /// The policy's name and scope.
    void addScope();
    void addOwners();
    /// The cost table's version, unit and names, the reason for a chosen threshold, and the notes.
    void addCostTerms();

    /// Leaves alone the boxes that have been typed in.
    void display(const Terms& terms);
    [[nodiscard]] bool isTypedIn() const;
    /// One of the window's two dates is typed in, and so is not in the terms yet.
    [[nodiscard]] bool hasHalfAWindow() const;
    void forgetTyping();
    /// Puts what is typed into `terms`. Marks the boxes that are wrong, or empty and required, and says what is
    /// wrong with the first; empty if nothing is.
    QString read(Terms& terms, bool mustBeComplete);

Q_SIGNALS:
    void edited();

private:
    struct Field {
        QString name;
        bool required;
        /// Nothing where the term does not apply.
        std::function<std::optional<std::string>(const Terms&)> get;
        /// Throws InputError.
        std::function<void(Terms&, const std::string&)> set;
        QLabel* caption = nullptr;
        QLineEdit* box = nullptr;
    };

    void add(Field field, std::string_view example);
    void addWindow();
    void addActionName(const QString& name, bool isLast, std::string_view example);

    QGridLayout* grid_;
    int cell_ = 0;
    std::size_t windowField_ = 0;
    std::vector<Field> fields_;
};

} // namespace calibrant
