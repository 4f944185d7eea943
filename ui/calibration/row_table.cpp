#include "calibration/row_table.h"

#include "base/format.h"
#include "document/qt_text.h"

namespace calibrant {
namespace {

/// A view's height in pixels must fit an int.
constexpr std::size_t kMostRows = 20'000'000;

class RowModel final : public QAbstractTableModel {
public:
    void display(EvidencePtr evidence, std::shared_ptr<const RowList> list) {
        beginResetModel();
        evidence_ = std::move(evidence);
        list_ = std::move(list);
        columns_ = evidence_ ? rowColumnsOf(*evidence_) : std::vector<RowColumn>();
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() || !list_ ? 0 : static_cast<int>(std::min(list_->rows.size(), kMostRows));
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || role != Qt::DisplayRole) {
            return index.isValid() && role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role)
                                                                    : QVariant();
        }
        const RowRef ref = list_->rows[index.row()];
        const RowColumn& column = columns_[index.column()];
        const QString text = qs(column.cell(evidence_->cohort->chunks[ref.chunk], ref.row));
        // Saved rows keep all their digits.
        return column.isText || !text.contains('.') ? text : qs(format::exact(format::significant(text.toDouble(), 6)));
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(columns_)) {
            return {};
        }
        if (role == Qt::TextAlignmentRole) {
            return alignmentFor(!columns_[section].isText);
        }
        return role == Qt::DisplayRole ? qs(columns_[section].title) : QVariant();
    }

private:
    EvidencePtr evidence_;
    std::shared_ptr<const RowList> list_;
    std::vector<RowColumn> columns_;
};

} // namespace

RowTable::RowTable() : DataTable("Rows", new RowModel) {}

void RowTable::display(EvidencePtr evidence, std::shared_ptr<const RowList> list) {
    static_cast<RowModel*>(model())->display(std::move(evidence), std::move(list));
    fitColumns();
}

} // namespace calibrant
