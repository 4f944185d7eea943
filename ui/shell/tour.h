#pragma once

#include "views/document_view.h"

#include <QPointer>

class QLabel;
class QPushButton;

namespace calibrant {

/// A few stops on the Overview of the lab cohort. What the cheapest threshold is stays hidden until it has been
/// guessed.
class Tour : public DocumentView {
public:
    explicit Tour(StudyDocument& document);

    void begin();

private:
    enum class Guess : std::uint8_t { Cheapest, Lower, Higher };

    void refresh() override;
    void goTo(std::size_t stop);
    void end();
    void spotlight(const QString& objectName);
    [[nodiscard]] QString textOfStop() const;
    [[nodiscard]] QString answer() const;

    std::size_t stop_ = 0;
    Guess guess_ = Guess::Cheapest;
    QPointer<QWidget> spotlit_;
    QLabel* title_;
    QLabel* text_;
    QPushButton* back_;
    QPushButton* next_;
    QWidget* guesses_;
    QPushButton* end_;
};

} // namespace calibrant
