#pragma once

#include <QWidget>

#include <string>
#include <vector>

class QBoxLayout;
class QComboBox;
class QLineEdit;

namespace calibrant {

/// Conditions that a row must all meet.
class FilterList : public QWidget {
    Q_OBJECT

public:
    FilterList();

    void display(const std::vector<std::string>& columns, const std::vector<std::string>& conditions);
    /// A line counts once it has a column and its value has been typed in.
    [[nodiscard]] std::vector<std::string> conditions() const;

Q_SIGNALS:
    void edited();

private:
    struct Line {
        QWidget* widget;
        QComboBox* column;
        QComboBox* comparison;
        QLineEdit* value;
    };
    const Line& addLine();

    QStringList columns_;
    QBoxLayout* layout_;
    QWidget* add_;
    std::vector<Line> lines_;
};

} // namespace calibrant
