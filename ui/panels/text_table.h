#pragma once

#include "plots/theme.h"

#include <QAbstractTableModel>
#include <QTableView>

namespace calibrant {

struct Cell {
    QString text;
    Tone tone = Tone::Plain;
    bool bold = false;
    QString tip = {};

    Cell(QString shown = {}, Tone color = Tone::Plain, bool isBold = false)
        : text(std::move(shown)), tone(color), bold(isBold) {}
    Cell(const std::string& shown) : text(QString::fromStdString(shown)) {}
    Cell(const char* shown) : text(shown) {}
    bool operator==(const Cell&) const = default;
};

struct TableColumn {
    QString title;
    bool isNumeric = true;
    QString explanation = {};
    bool operator==(const TableColumn&) const = default;
};

using TableRows = std::vector<std::vector<Cell>>;

class TextTableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps the selection where the shape is the same. False if nothing changed.
    bool setContents(std::vector<TableColumn> columns, TableRows rows);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<TableColumn> columns_;
    TableRows rows_;
};

/// A read-only table whose columns share out the width, or scroll where they need more.
class TextTable : public QTableView {
    Q_OBJECT

public:
    explicit TextTable(const QString& name);

    void display(std::vector<TableColumn> columns, TableRows rows);
    /// Without emitting rowPicked().
    void markRow(std::optional<std::size_t> row);
    /// The height that shows so many rows.
    [[nodiscard]] int heightFor(int rows) const;

Q_SIGNALS:
    void rowPicked(std::size_t row);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void fitColumns();

private:
    TextTableModel* model_;
    bool isMarking_ = false;
};

} // namespace calibrant
