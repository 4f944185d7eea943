#pragma once

#include "contract/contract_check.h"
#include "contract/verification.h"

#include <QWidget>

namespace calibrant {

class ReliabilityPlot;
class SummaryView;
class TextTable;

/// A contract file's terms, the evidence as it was signed, and who has signed and who has yet to.
class SignedContractPanel : public QWidget {
public:
    SignedContractPanel();
    void display(const CheckedContract& checked);

private:
    SummaryView* terms_;
    ReliabilityPlot* plot_;
    TextTable* signers_;
};

} // namespace calibrant
