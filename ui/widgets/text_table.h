#pragma once

#include "plots/theme.h"
#include "widgets/data_table.h"

namespace calibrant {

struct Cell {
    QString text;
    Tone tone = Tone::Plain;
    bool bold = false;
    QString tip = {};
    /// Stands in for the text where room is short.
    QString brief = {};
    /// What it sorts by, before its text.
    double order = kUndefined;

    Cell(QString shown = {}, Tone color = Tone::Plain, bool isBold = false)
        : text(std::move(shown)), tone(color), bold(isBold) {}
    Cell(const std::string& shown) : text(QString::fromStdString(shown)) {}
    Cell(const char* shown) : text(shown) {}
    bool operator==(const Cell& other) const {
        return text == other.text && tone == other.tone && bold == other.bold && tip == other.tip;
    }
};

Cell figureCell(double value, std::string (*spell)(double));
Cell groupCell(const std::string& name);

struct TableColumn {
    QString title;
    bool isNumeric = true;
    QString explanation = {};
    bool isElastic = false;
    bool isOptional = false;
    bool operator==(const TableColumn&) const = default;
};

using TableRows = std::vector<std::vector<Cell>>;

class TextTableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps the selection where the shape is the same. False if nothing changed.
    bool setContents(std::vector<TableColumn> columns, TableRows rows);

    void sort(int column, Qt::SortOrder order) override;
    [[nodiscard]] std::size_t sourceRowOf(int row) const { return order_.at(row); }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void reorder();

    int sortColumn_ = -1;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    std::vector<std::size_t> order_;
    std::vector<TableColumn> columns_;
    TableRows rows_;
};

/// A table of cells that are all made beforehand.
class TextTable : public DataTable {
    Q_OBJECT

public:
    explicit TextTable(const QString& name);

    void display(std::vector<TableColumn> columns, TableRows rows);
    /// Without emitting rowPicked().
    void markRow(std::optional<std::size_t> row);
    void allowSorting();
    /// Where a row that is shown came in what was displayed.
    [[nodiscard]] std::size_t sourceRowOf(int row) const { return model_->sourceRowOf(row); }

Q_SIGNALS:
    void rowPicked(std::size_t row);
    void sorted();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    TextTableModel* model_;
    bool isMarking_ = false;
};

} // namespace calibrant
