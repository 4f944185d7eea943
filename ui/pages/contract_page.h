#pragma once

#include "contract/verification.h"

#include <QFrame>

class QBoxLayout;
class QLabel;

namespace calibrant {

class ReliabilityPlot;
class SummaryView;

/// A contract file: whether it can be trusted, its terms, its evidence and its signers.
class ContractPage : public QFrame {
public:
    ContractPage();

    /// Throws InputError, and shows what it did before, if the file is not an envelope.
    void open(const QString& path);
    [[nodiscard]] const QString& path() const { return path_; }

private:
    void refresh();
    void showVerdict(const Verification& verification);
    void showSigners(const Envelope& envelope);
    void trustKey(const QString& path);

    QString path_;
    std::string text_;
    QFrame* banner_;
    QLabel* verdict_;
    QLabel* explanation_;
    SummaryView* terms_;
    ReliabilityPlot* plot_;
    QBoxLayout* signers_;
};

} // namespace calibrant
