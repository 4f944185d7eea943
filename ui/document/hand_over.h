#pragma once

#include <functional>

class QObject;
class QThreadPool;

namespace calibrant {

// Work goes from one thread to another only through these, so that ThreadSanitizer can follow it.

void runOnWorker(QThreadPool& pool, std::function<void()> task);
/// Later, on the thread of `receiver`, unless that has gone by then.
void runOnThreadOf(QObject* receiver, std::function<void()> task);
void waitUntilIdle(QThreadPool& pool);

} // namespace calibrant
