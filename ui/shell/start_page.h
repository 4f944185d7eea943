#pragma once

#include "document/examples.h"

#include <QFrame>

class QBoxLayout;

namespace calibrant {

class StartPage : public QFrame {
    Q_OBJECT

public:
    StartPage();

Q_SIGNALS:
    void openRequested();
    void monitorRequested();
    void tourRequested();
    void fileChosen(const QString& path);
    void exampleChosen(calibrant::Example example);

private:
    void showEvent(QShowEvent* event) override;

    QBoxLayout* recent_;
};

} // namespace calibrant
