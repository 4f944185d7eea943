#pragma once

#include "document/job.h"
#include "monitor/live_log.h"

#include <QFrame>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace calibrant {

class LivePanel;

/// Picks a contract, its decision log and the outcomes, and joins them on a worker. It needs no open study.
class MonitorPage : public QFrame {
    Q_OBJECT

public:
    /// `usualContract` gives the one to start with, or nothing.
    explicit MonitorPage(std::function<QString()> usualContract);

Q_SIGNALS:
    void studyWritten(const QString& path);

private:
    struct Inputs {
        std::string contract;
        LiveFiles files;
        std::string candidate;
        /// Set for the example alone.
        std::optional<Trust> trust;
    };

    void choose(const QString& title, const QString& filter, const std::function<void(std::string)>& take);
    void showEvent(QShowEvent* event) override;
    QPushButton* candidateButton();
    void openExample();
    void load();
    void showMessage(const QString& message);
    void startNextVersion();

    std::function<QString()> usualContract_;
    Inputs inputs_;
    Job job_;
    std::shared_ptr<const LiveLog> log_;
    std::array<QLabel*, 3> names_;
    QPushButton* reload_;

    QLabel* message_;
    LivePanel* panel_;
    QStackedWidget* body_;
};

} // namespace calibrant
