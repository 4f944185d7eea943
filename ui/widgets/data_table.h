#pragma once

#include <QTableView>

namespace calibrant {

/// In a header's data: whether the column takes the width that is left, and cuts its text short to fit.
inline constexpr int kElasticRole = Qt::UserRole;

/// And whether it gives way where the columns do not all fit. The rightmost such column goes first.
inline constexpr int kOptionalRole = Qt::UserRole + 1;
/// In a cell's data: a shorter text, if it has one, for where room is short.
inline constexpr int kBriefRole = Qt::UserRole + 2;

inline QVariant alignmentFor(bool isNumeric) {
    return ((isNumeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
}

/// How every table looks and copies. Its columns share out the width, or scroll where they need more.
class DataTable : public QTableView {
    Q_OBJECT

public:
    DataTable(const QString& name, QAbstractItemModel* model);

    /// The height that shows so many rows.
    [[nodiscard]] int heightFor(int rows) const;
    /// For a table that always has so many.
    void fixHeight(int rows);
    /// With its header, as a spreadsheet pastes it.
    void copy() const;
    void fitColumns();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    [[nodiscard]] std::vector<int> widthsWanted(bool isBrief) const;
};

} // namespace calibrant
