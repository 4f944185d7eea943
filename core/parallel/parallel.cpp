#include "parallel/parallel.h"

#include <tbb/parallel_for.h>

namespace calibrant {

void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) {
        work(0);
        return;
    }
    // Its own context keeps a failure elsewhere from ending this loop early and in silence.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, work, context);
}

void runTogether(const std::vector<std::function<void()>>& tasks) {
    forEachIndex(tasks.size(), [&](std::size_t i) { tasks[i](); });
}

} // namespace calibrant
