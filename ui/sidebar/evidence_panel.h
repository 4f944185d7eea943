#pragma once

#include "views/document_view.h"

class QCheckBox;
class QComboBox;

namespace calibrant {

class NumberBox;

/// A box that shows one gate's limit and edits it.
class LimitBox : public DocumentView {
public:
    LimitBox(StudyDocument& document, const GateLimit& limit);

private:
    void refresh() override;

    const GateLimit& limit_;
    NumberBox* box_;
};

/// How the scores are binned, judged and drawn.
class EvidencePanel : public DocumentView {
public:
    explicit EvidencePanel(StudyDocument& document);

private:
    void refresh() override;
    void chooseBins(BinScheme::Kind kind, double count);

    void chooseCalibrator(int index);

    QComboBox* scheme_;
    NumberBox* count_;
    QComboBox* calibrator_;
    QCheckBox* logarithmic_;
};

} // namespace calibrant
