#pragma once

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
    void display(const std::string& path, const std::string& text, const Trust& trust);

private:
    SummaryView* terms_;
    ReliabilityPlot* plot_;
    TextTable* signers_;
};

/// Those whose signatures are good, by their names in `trust`; then any other signature, by the key that it claims.
QStringList signersOf(const Envelope& envelope, const Trust& trust, const std::string& policy);

} // namespace calibrant
