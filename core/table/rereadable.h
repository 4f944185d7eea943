#pragma once

#include "base/progress.h"

#include <cstdio>
#include <memory>
#include <string>

namespace calibrant {

class ByteSource;

/// A path that can be opened more than once. Standard input and pipes are copied to a temporary file that has no
/// name, so that no row is left on disk however the program ends.
class Rereadable {
public:
    Rereadable(const std::string& path, Progress& progress);
    /// A copy of what remains of `bytes`.
    Rereadable(ByteSource& bytes, Progress& progress);

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    void copy(ByteSource& bytes, Progress& progress);

    std::string path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy_;
};

bool isStream(const std::string& path);

} // namespace calibrant
