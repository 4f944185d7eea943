#include "table/rereadable.h"

#include "base/error.h"
#include "table/byte_source.h"

#include <sys/stat.h>
#include <unistd.h>

namespace calibrant {

bool isStream(const std::string& path) {
    struct stat status{};
    return path == "-" || (stat(path.c_str(), &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

Rereadable::Rereadable(const std::string& path, Progress& progress) : path_(path), copy_(nullptr, std::fclose) {
    if (isStream(path)) {
        FileSource stream(path, false);
        copy(stream, progress);
    }
}

Rereadable::Rereadable(ByteSource& bytes, Progress& progress) : copy_(nullptr, std::fclose) {
    copy(bytes, progress);
}

void Rereadable::copy(ByteSource& bytes, Progress& progress) {
    copy_.reset(std::tmpfile());
    bool written = copy_ != nullptr;
    for (std::string block; written && bytes.appendTo(block, std::size_t{1} << 20U); block.clear()) {
        progress.report("Receiving rows", 0);
        written = std::fwrite(block.data(), 1, block.size(), copy_.get()) == block.size();
    }
    if (!written || std::fflush(copy_.get()) != 0) {
        throw InputError("There is no room for a temporary copy. Save the rows to a file and name that.");
    }
    path_ = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fileno(copy_.get()));
}

} // namespace calibrant
