#include "panels/text_table.h"

#include "document/qt_text.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <numeric>

namespace calibrant {
namespace {

constexpr int kCellPadding = 6;

/// Keeps a cell's colour when its row is selected, and paints faster than the style sheet does.
class CellPainter final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, theme().selection);
        }
        painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), translucent(theme().border, 0.6));
        const QVariant font = index.data(Qt::FontRole);
        const QVariant color = index.data(Qt::ForegroundRole);
        painter->setFont(font.isValid() ? font.value<QFont>() : option.font);
        painter->setPen(color.isValid() ? color.value<QColor>() : theme().text);
        const QRect area = option.rect.adjusted(kCellPadding, 0, -kCellPadding, 0);
        painter->drawText(area, index.data(Qt::TextAlignmentRole).toInt() | Qt::TextSingleLine,
                          painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, area.width() + 2));
    }
};

QVariant alignmentOf(const TableColumn& column) {
    return ((column.isNumeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
}

} // namespace

bool TextTableModel::setContents(std::vector<TableColumn> columns, TableRows rows) {
    if (columns == columns_ && rows == rows_) {
        return false;
    }
    if (columns == columns_ && rows.size() == rows_.size()) {
        rows_ = std::move(rows);
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    } else {
        beginResetModel();
        columns_ = std::move(columns);
        rows_ = std::move(rows);
        endResetModel();
    }
    return true;
}

int TextTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TextTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || index.column() >= std::ssize(rows_[index.row()])) {
        return {};
    }
    const Cell& cell = rows_[index.row()][index.column()];
    switch (role) {
    case Qt::DisplayRole: return cell.text;
    case Qt::ToolTipRole: return asTooltip(cell.tip.isEmpty() && cell.text.size() > 24 ? cell.text : cell.tip);
    case Qt::ForegroundRole: return colorOf(cell.tone);
    case Qt::TextAlignmentRole: return alignmentOf(columns_[index.column()]);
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
    case Qt::TextAlignmentRole: return alignmentOf(columns_[section]);
    default: return {};
    }
}

TextTable::TextTable(const QString& name) : model_(new TextTableModel(this)) {
    setAccessibleName(name);
    setModel(model_);
    setItemDelegate(new CellPainter(this));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    setMinimumHeight(heightFor(2));
}

int TextTable::heightFor(int rows) const {
    return (rows + 1) * verticalHeader()->defaultSectionSize() + 4;
}

void TextTable::display(std::vector<TableColumn> columns, TableRows rows) {
    if (model_->setContents(std::move(columns), std::move(rows))) {
        fitColumns();
    }
}

void TextTable::fitColumns() {
    constexpr int widest = 320;
    const int rows = std::min(model()->rowCount(), 40);
    std::vector<int> widths;
    for (int column = 0; column < model()->columnCount(); ++column) {
        int width = fontMetrics().size(0, model()->headerData(column, Qt::Horizontal).toString()).width();
        for (int row = 0; row < rows; ++row) {
            const QModelIndex index = model()->index(row, column);
            const int plain = fontMetrics().horizontalAdvance(index.data().toString());
            width = std::max(width, index.data(Qt::FontRole).isValid() ? plain * 11 / 10 : plain);
        }
        widths.push_back(std::min(width, widest) + 2 * kCellPadding + 1);
    }
    const int spare = std::max(0, viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0));
    for (int column = 0; column < std::ssize(widths); ++column) {
        setColumnWidth(column, widths[column] + spare / static_cast<int>(widths.size()));
    }
}

void TextTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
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
        Q_EMIT rowPicked(current.row());
    }
}

} // namespace calibrant
