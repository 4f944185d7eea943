#pragma once

#include "cohort/preview.h"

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

    void display(const std::vector<std::string>& columns, const ImportSettings& settings);
    /// Offers the label's values, and shows which of them is the event where that is settled.
    void displayLabels(const Cohort& cohort);
    void focusWhatIsMissing();
    [[nodiscard]] const ImportSettings& settings() const { return settings_; }

Q_SIGNALS:
    void edited();

private:
    QComboBox* addRole(const QString& name, std::string ImportSettings::* role, const QString& explanation);
    void place(const QString& name, QWidget* field, int line, int side);
    void choose(std::string ImportSettings::* role, const std::string& column);
    void chooseLabel(std::string ImportSettings::* meaning, const QComboBox* box);
    void refresh();
    void refreshIds();
    void fillWithColumns(QComboBox* box, const QString& none, const std::string& chosen) const;

    std::vector<std::string> columns_;
    ImportSettings settings_;
    QGridLayout* grid_;
    std::vector<std::pair<QComboBox*, std::string ImportSettings::*>> roles_;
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
