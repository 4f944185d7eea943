#pragma once

#include "views/document_view.h"

class QLabel;
class QPushButton;

namespace calibrant {

class NumberBox;

/// The selected bin's figures, what it lacks, and its remedies.
class BinRemedies : public DocumentView {
public:
    explicit BinRemedies(StudyDocument& document);

private:
    void refresh() override;
    QPushButton* remedy(const QString& text, const std::function<Terms(const Terms&, std::size_t bin)>& edit);
    [[nodiscard]] Terms merged(const Terms& terms, std::size_t lowerBin) const;
    [[nodiscard]] std::optional<double> cutOf(std::size_t bin) const;

    QLabel* title_;
    QLabel* text_;
    QPushButton* mergeDown_;
    QPushButton* mergeUp_;
    QPushButton* split_;
    QPushButton* hold_;
    QPushButton* automatic_;
    NumberBox* lower_;
    NumberBox* upper_;
};

} // namespace calibrant
