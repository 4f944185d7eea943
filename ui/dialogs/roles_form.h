#pragma once

#include "evidence/preview.h"

#include <QWidget>

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QGridLayout;

namespace calibrant {

/// Which column plays which role, and how its cells are to be read.
class RolesForm : public QWidget {
    Q_OBJECT

public:
    RolesForm();

    void display(const std::vector<std::string>& columns, const Reading& reading);
    /// Offers the label's values, and shows which of them is the event where that is settled.
    void displayLabels(const Cohort& cohort);
    void focusWhatIsMissing();
    [[nodiscard]] const Reading& reading() const { return reading_; }

Q_SIGNALS:
    void edited();

private:
    QComboBox* addRole(const QString& name, std::string Reading::* role, const QString& explanation);
    void place(const QString& name, QWidget* field, int line, int side);
    void choose(std::string Reading::* role, const std::string& column);
    void chooseLabel(std::string Reading::* meaning, const QComboBox* box);
    void refresh();
    void refreshIds();
    void fillWithColumns(QComboBox* box, const QString& none, const std::string& chosen) const;

    std::vector<std::string> columns_;
    Reading reading_;
    QGridLayout* grid_;
    std::vector<std::pair<QComboBox*, std::string Reading::*>> roles_;
    std::vector<QComboBox*> ids_;
    QBoxLayout* idLayout_;
    QComboBox* scale_;
    QComboBox* positive_;
    QComboBox* negative_;
    QComboBox* dateOrder_;
    QCheckBox* onePerEntity_;
    QCheckBox* reverse_;
};

} // namespace calibrant
