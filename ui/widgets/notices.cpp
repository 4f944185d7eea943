#include "widgets/notices.h"

#include "widgets/controls.h"

#include <QProgressBar>

namespace calibrant {

ProgressStrip::ProgressStrip(Job& job) {
    QLabel* stage = label();
    stage->setMinimumWidth(fontMetrics().horizontalAdvance("Sorting scores… "));
    auto* bar = new QProgressBar;
    bar->setAccessibleName("Progress");
    bar->setRange(0, 1000);
    bar->setTextVisible(false);
    QPushButton* cancel = button("Cancel", [&job] { job.cancel(); });
    cancel->setAccessibleName("Cancel this work");
    styleAsCard(this, row({stage, Grow{bar}, cancel}));
    hide();
    connect(&job, &Job::runningChanged, this, &QWidget::hide);
    connect(&job, &Job::progressed, this, [this, stage, bar](const QString& doing, double fraction) {
        stage->setText((doing.isEmpty() ? "Opening" : doing) + "…");
        bar->setValue(qRound(1000 * fraction));
        show();
    });
}

NoticeBar::NoticeBar()
    : message_(paragraph()), remedy_(button({}, [this] {
          hide();
          std::exchange(onRemedy_, {})();
      })) {
    message_->setObjectName("notice");
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setObjectName("noticeBar");
    setAccessibleName("Notice");
    styleAsCard(this, row({Grow{message_}, remedy_, button("Dismiss", [this] { hide(); })}));
    hide();
}

void NoticeBar::display(Tone tone, const QString& message, const QString& remedy, std::function<void()> onRemedy) {
    tone_ = tone;
    setTone(this, tone);
    message_->setText(message);
    remedy_->setText(remedy);
    remedy_->setVisible(!remedy.isEmpty());
    onRemedy_ = std::move(onRemedy);
    show();
    raise();
}

void NoticeBar::dismissRefusal() {
    if (tone_ == Tone::Bad) {
        hide();
    }
}

void NoticeBar::dismissUnlessWarning() {
    if (tone_ != Tone::Warning) {
        hide();
    }
}

} // namespace calibrant
