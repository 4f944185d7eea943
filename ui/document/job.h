#pragma once

#include "base/progress.h"

#include <QObject>
#include <QTimer>

#include <functional>
#include <memory>

namespace calibrant {

/// Runs one piece of work at a time off the GUI thread. Starting another cancels the last, and the result of work
/// that was cancelled, or whose job is gone, is never delivered.
class Job : public QObject {
    Q_OBJECT

public:
    using Failed = std::function<void(const QString& message)>;

    explicit Job(QObject* parent = nullptr);
    ~Job() override;

    /// `work(Progress&)` runs on a worker, and must hold its own copy of all that it uses. `done(result)` or
    /// `failed` then runs on the GUI thread.
    template <typename Work, typename Done>
    void start(Work work, Done done, Failed failed) {
        run(
            [work = std::move(work), done = std::move(done)](Progress& progress) -> std::function<void()> {
                auto result = std::make_shared<decltype(work(progress))>(work(progress));
                return [done, result] { done(std::move(*result)); };
            },
            std::move(failed));
    }

    void cancel();
    [[nodiscard]] bool isRunning() const { return progress_ != nullptr; }

    /// Before the application ends, since a worker may still be on its way to noticing that it was cancelled.
    static void waitForAll();

    /// The same object, to be freed by a worker. Returning gigabytes would stall the GUI thread.
    template <typename T>
    static std::shared_ptr<T> freedOnWorker(std::shared_ptr<T> owner) {
        T* object = owner.get();
        return {object, [owner = std::move(owner)](T* /*object*/) mutable { release(std::move(owner)); }};
    }

Q_SIGNALS:
    void runningChanged(bool running);
    void progressed(const QString& stage, double fraction);

private:
    void run(std::function<std::function<void()>(Progress&)> work, Failed failed);
    void setProgress(std::shared_ptr<Progress> progress);
    static void release(std::shared_ptr<const void> owner);

    std::shared_ptr<Progress> progress_;
    QTimer ticker_;
};

} // namespace calibrant
