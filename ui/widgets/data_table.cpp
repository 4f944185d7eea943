#include "widgets/data_table.h"

#include "base/csv_writer.h"
#include "plots/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>

#include <numeric>

namespace calibrant {
namespace {

constexpr int kMostCopiedRows = 20'000;
constexpr int kWidestColumn = 320;
constexpr int kCellPadding = 6;

QString shownText(const QModelIndex& index, bool isBrief) {
    const QString brief = isBrief ? index.data(kBriefRole).toString() : QString();
    return brief.isEmpty() ? index.data().toString() : brief;
}

/// Text that follows a column of figures stands clear of it.
int indentOf(const QAbstractItemModel& model, int column) {
    const auto isRight = [&](int which) {
        return (model.headerData(which, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0;
    };
    return column > 0 && isRight(column - 1) && !isRight(column) ? 12 : 0;
}

class Header final : public QHeaderView {
public:
    Header() : QHeaderView(Qt::Horizontal) {}

private:
    void paintSection(QPainter* painter, const QRect& rect, int column) const override {
        const int indent = indentOf(*model(), column);
        painter->fillRect(rect.left(), rect.bottom(), indent, 1, theme().border);
        QHeaderView::paintSection(painter, rect.adjusted(indent, 0, 0, 0), column);
    }
};

/// Keeps a cell's colour when its row is selected, and paints faster than the style sheet does.
class CellPainter final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    bool isBrief = false;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, theme().selection);
        }
        painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), translucent(theme().border, 0.6));
        const QVariant font = index.data(Qt::FontRole);
        const QVariant color = index.data(Qt::ForegroundRole);
        painter->setFont(font.isValid() ? font.value<QFont>() : option.font);
        painter->setPen(color.isValid() ? color.value<QColor>() : theme().text);
        const QRect area =
            option.rect.adjusted(kCellPadding + indentOf(*index.model(), index.column()), 0, -kCellPadding, 0);
        painter->drawText(
            area, index.data(Qt::TextAlignmentRole).toInt() | Qt::TextSingleLine,
            painter->fontMetrics().elidedText(shownText(index, isBrief), Qt::ElideRight, area.width() + 2));
    }
};

} // namespace

DataTable::DataTable(const QString& name, QAbstractItemModel* model) {
    setAccessibleName(name);
    setHorizontalHeader(new Header);
    model->setParent(this);
    setModel(model);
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

int DataTable::heightFor(int rows) const {
    return (rows + 1) * verticalHeader()->defaultSectionSize() + 4;
}

void DataTable::fixHeight(int rows) {
    setFixedHeight(heightFor(rows) + 2);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

std::vector<int> DataTable::widthsWanted(bool isBrief) const {
    const int rows = std::min(model()->rowCount(), 40);
    std::vector<int> widths;
    for (int column = 0; column < model()->columnCount(); ++column) {
        const int arrow = horizontalHeader()->isSortIndicatorShown() ? 12 : 0;
        int width = fontMetrics().size(0, model()->headerData(column, Qt::Horizontal).toString()).width() + arrow;
        const bool isElastic = model()->headerData(column, Qt::Horizontal, kElasticRole).toBool();
        for (int row = 0; row < rows && !isElastic; ++row) {
            // The last row of a long table has its widest line number.
            const QModelIndex index = model()->index(row + 1 == rows ? model()->rowCount() - 1 : row, column);
            const int plain = fontMetrics().horizontalAdvance(shownText(index, isBrief));
            width = std::max(width, index.data(Qt::FontRole).isValid() ? plain * 11 / 10 : plain);
        }
        widths.push_back(std::min(width, kWidestColumn) + 2 * kCellPadding + 1 + indentOf(*model(), column));
    }
    return widths;
}

void DataTable::fitColumns() {
    std::vector<int> widths = widthsWanted(false);
    const bool isBrief = std::reduce(widths.begin(), widths.end()) > viewport()->width();
    static_cast<CellPainter*>(itemDelegate())->isBrief = isBrief;
    widths = isBrief ? widthsWanted(true) : widths;
    int spare = viewport()->width() - std::reduce(widths.begin(), widths.end());
    int elastic = -1;
    int shown = 0;
    for (int column = model()->columnCount() - 1; column >= 0; --column) {
        const bool givesWay = spare < 0 && model()->headerData(column, Qt::Horizontal, kOptionalRole).toBool();
        setColumnHidden(column, givesWay);
        elastic = model()->headerData(column, Qt::Horizontal, kElasticRole).toBool() ? column : elastic;
        givesWay ? spare += widths[column] : ++shown;
    }
    // An elastic column takes the spare width first, and the others share what it leaves.
    const int taken = elastic < 0 ? 0 : std::clamp(spare, 0, kWidestColumn);
    for (int column = 0; column < std::ssize(widths); ++column) {
        setColumnWidth(column, widths[column] + (column == elastic ? taken : 0) + std::max(0, spare - taken) / shown);
    }
}

void DataTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void DataTable::copy() const {
    CsvWriter text('\t');
    for (int row = -1; row < std::min(model()->rowCount(), kMostCopiedRows); ++row) {
        for (int column = 0; column < model()->columnCount(); ++column) {
            QString cell = row < 0 ? model()->headerData(column, Qt::Horizontal).toString().simplified()
                                   : model()->index(row, column).data().toString();
            const bool isRightAligned =
                (model()->headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0;
            bool isNumber = false;
            QString(cell).remove(',').remove('%').toDouble(&isNumber);
            // Without its thousands marks, a number means the same to every spreadsheet.
            isRightAligned&& isNumber ? text.plain(cell.remove(',').toStdString()) : text.text(cell.toStdString());
        }
        text.endRow();
    }
    if (model()->rowCount() > kMostCopiedRows) {
        text.plain("More rows follow. Save the rows to get them all.");
    }
    QApplication::clipboard()->setText(QString::fromStdString(text.take()));
}

void DataTable::keyPressEvent(QKeyEvent* event) {
    event->matches(QKeySequence::Copy) ? copy() : QTableView::keyPressEvent(event);
}

void DataTable::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("&Copy table\tCtrl+C", this, &DataTable::copy);
    for (int column = 0; horizontalHeader()->isSortIndicatorShown() && column < model()->columnCount(); ++column) {
        menu->addAction("Sort by " + model()->headerData(column, Qt::Horizontal).toString().toLower(), this,
                        [this, column] {
                            const bool isAscending = horizontalHeader()->sortIndicatorSection() == column &&
                                                     horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
                            sortByColumn(column, isAscending ? Qt::DescendingOrder : Qt::AscendingOrder);
                        });
    }
    menu->popup(event->globalPos());
}

} // namespace calibrant
