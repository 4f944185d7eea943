#pragma once

#include "document/job.h"
#include "plots/theme.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace calibrant {

/// A job's progress, with Cancel. It shows itself only for work that takes long enough to notice.
class ProgressStrip : public QFrame {
public:
    explicit ProgressStrip(Job& job);
};

/// A message that stays until it is dismissed or outdated, with a remedy if there is one.
class NoticeBar : public QFrame {
public:
    NoticeBar();
    void display(Tone tone, const QString& message, const QString& remedy = {}, std::function<void()> onRemedy = {});

    /// A refusal is outdated by the next change; other notices are not.
    void dismissRefusal();
    /// Only a warning is about more than the page on which it appeared.
    void dismissUnlessWarning();

private:
    Tone tone_ = Tone::Plain;
    QLabel* message_;
    QPushButton* remedy_;
    std::function<void()> onRemedy_;
};

} // namespace calibrant
