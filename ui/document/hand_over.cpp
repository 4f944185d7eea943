#include "document/hand_over.h"

#include <QThreadPool>

#include <mutex>
#include <utility>

namespace calibrant {
namespace {

/// Qt's locks already put the two sides in order, but a sanitizer sees only those of code that was built with it.
std::mutex gate;

void passGate() {
    const std::scoped_lock lock(gate);
}

auto gated(std::function<void()> task) {
    return [task = std::move(task)]() mutable {
        passGate();
        std::exchange(task, {})();
        passGate();
    };
}

} // namespace

void runOnWorker(QThreadPool& pool, std::function<void()> task) {
    const std::scoped_lock lock(gate);
    pool.start(gated(std::move(task)));
}

void runOnThreadOf(QObject* receiver, std::function<void()> task) {
    const std::scoped_lock lock(gate);
    QMetaObject::invokeMethod(receiver, gated(std::move(task)), Qt::QueuedConnection);
}

void waitUntilIdle(QThreadPool& pool) {
    pool.waitForDone();
    passGate();
}

} // namespace calibrant
