#pragma once

#include "monitor/live_log.h"

namespace calibrant {

struct LiveExample {
    std::string contract;
    LiveFiles files;
    /// A key made for the example and then forgotten, so that the user's own trust is left alone.
    Trust trust;
};

/// Writes a synthetic policy's last 80 days to the user's data folder. Its model drifts, and only reviewed and audited
/// cases have outcomes. For a worker.
LiveExample writeLiveExample(Progress& progress);

} // namespace calibrant
