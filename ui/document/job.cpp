#include "document/job.h"

#include "document/hand_over.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

namespace calibrant {
namespace {

/// Its own pool, so that a new job need not queue behind cancelled ones on a machine with few cores.
QThreadPool& workers() {
    static QThreadPool pool;
    pool.setMaxThreadCount(8);
    return pool;
}

} // namespace

Job::Job(QObject* parent) : QObject(parent) {
    ticker_.setInterval(50);
    connect(&ticker_, &QTimer::timeout, this, [this] { Q_EMIT progressed(progress_->stage(), progress_->fraction()); });
}

Job::~Job() {
    if (progress_) {
        progress_->cancel();
    }
}

void Job::waitForAll() {
    waitUntilIdle(workers());
}

void Job::release(std::shared_ptr<const void> owner) {
    runOnWorker(workers(), [owner = std::move(owner)] {});
}

void Job::setProgress(std::shared_ptr<Progress> progress) {
    if (progress_) {
        progress_->cancel();
    }
    const bool wasRunning = isRunning();
    progress_ = std::move(progress);
    isRunning() ? ticker_.start() : ticker_.stop();
    if (wasRunning != isRunning()) {
        Q_EMIT runningChanged(isRunning());
    }
}

void Job::cancel() {
    setProgress(nullptr);
}

void Job::run(std::function<std::function<void()>(Progress&)> work, Failed failed) {
    const auto progress = std::make_shared<Progress>();
    setProgress(progress);
    runOnWorker(workers(), [job = QPointer(this), progress, work = std::move(work), failed = std::move(failed)] {
        std::function<void()> deliver;
        try {
            progress->throwIfCancelled();
            deliver = work(*progress);
        } catch (const Cancelled&) {
            return;
        } catch (const std::bad_alloc&) {
            deliver = [failed] {
                failed("There is not enough memory for this. Filter the file, or group its rows by score.");
            };
        } catch (const std::exception& error) {
            deliver = [failed, message = QString(error.what())] { failed(message); };
        }
        runOnThreadOf(QCoreApplication::instance(), [job, progress, deliver] {
            if (job && job->progress_ == progress) {
                job->setProgress(nullptr);
                deliver();
            }
        });
    });
}

} // namespace calibrant
