#include "widgets/text_table.h"

#include "document/qt_text.h"
#include "policy/gates.h"
#include "table/cells.h"

#include <QHeaderView>

#include <numeric>

namespace calibrant {

bool TextTableModel::setContents(std::vector<TableColumn> columns, TableRows rows) {
    if (columns == columns_ && rows == rows_) {
        return false;
    }
    if (columns == columns_ && rows.size() == rows_.size()) {
        rows_ = std::move(rows);
        reorder();
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    } else {
        beginResetModel();
        columns_ = std::move(columns);
        rows_ = std::move(rows);
        reorder();
        endResetModel();
    }
    return true;
}

void TextTableModel::reorder() {
    order_.resize(rows_.size());
    std::iota(order_.begin(), order_.end(), 0);
    if (sortColumn_ >= 0 && sortColumn_ < std::ssize(columns_)) {
        // Undefined figures go last, whichever the direction.
        const bool isDescending = sortOrder_ == Qt::DescendingOrder;
        std::ranges::sort(order_, [&](std::size_t a, std::size_t b) {
            const Cell& first = rows_[a][sortColumn_];
            const Cell& second = rows_[b][sortColumn_];
            if (std::isnan(first.order) != std::isnan(second.order)) {
                return std::isnan(second.order);
            }
            const auto keyOf = [](const Cell& cell, std::size_t row) {
                return std::tuple(std::isnan(cell.order) ? 0 : cell.order, cell.text.toCaseFolded(), row);
            };
            return isDescending ? keyOf(second, b) < keyOf(first, a) : keyOf(first, a) < keyOf(second, b);
        });
    }
}

void TextTableModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sortColumn_ = column;
    sortOrder_ = order;
    reorder();
    endResetModel();
}

int TextTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TextTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || index.column() >= std::ssize(rows_[order_[index.row()]])) {
        return {};
    }
    const Cell& cell = rows_[order_[index.row()]][index.column()];
    switch (role) {
    case Qt::DisplayRole: return cell.text;
    case kBriefRole: return cell.brief;
    case Qt::ToolTipRole: return asTooltip(cell.tip.isEmpty() && cell.text.size() > 24 ? cell.text : cell.tip);
    case Qt::ForegroundRole: return colorOf(cell.tone);
    case Qt::TextAlignmentRole: return alignmentFor(columns_[index.column()].isNumeric);
    case Qt::FontRole: {
        QFont font;
        font.setWeight(QFont::DemiBold);
        return cell.bold ? font : QVariant();
    }
    default: return {};
    }
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({})) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole: return columns_[section].title;
    case Qt::ToolTipRole: return asTooltip(columns_[section].explanation);
    case Qt::TextAlignmentRole: return alignmentFor(columns_[section].isNumeric);
    case kElasticRole: return columns_[section].isElastic;
    case kOptionalRole: return columns_[section].isOptional;
    default: return {};
    }
}

TextTable::TextTable(const QString& name)
    : DataTable(name, new TextTableModel), model_(static_cast<TextTableModel*>(model())) {}

void TextTable::allowSorting() {
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSectionsClickable(true);
    setSortingEnabled(true);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &TextTable::sorted);
}

void TextTable::display(std::vector<TableColumn> columns, TableRows rows) {
    if (model_->setContents(std::move(columns), std::move(rows))) {
        fitColumns();
    }
}

void TextTable::markRow(std::optional<std::size_t> row) {
    isMarking_ = true;
    if (!row) {
        selectionModel()->clear();
    } else if (const int wanted = static_cast<int>(*row); !selectionModel()->isRowSelected(wanted)) {
        setCurrentIndex(model()->index(wanted, 0));
    }
    isMarking_ = false;
}

void TextTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (current.isValid() && !isMarking_) {
        Q_EMIT rowPicked(sourceRowOf(current.row()));
    }
}

Cell figureCell(double value, std::string (*spell)(double)) {
    Cell cell = spell(value);
    cell.order = value;
    return cell;
}

Cell groupCell(const std::string& name) {
    Cell cell = name.empty() ? "(blank)" : name;
    cell.order = NumberReader().read(name).value_or(kUndefined);
    return cell;
}

} // namespace calibrant
