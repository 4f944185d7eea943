#include "files/file_writer.h"

#include "base/file_names.h"

#include <QSaveFile>
#include <QTemporaryFile>
#include <algorithm>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace calibrant {
namespace {

constexpr mode_t kOwnerOnly = 0600;

/// What a new file of `group` may allow, if it is to let in no one whom `source` keeps out.
mode_t allowedBy(const struct stat& source, gid_t group) {
    const mode_t access = S_ISDIR(source.st_mode) ? S_IXOTH : S_IROTH;
    if ((source.st_mode & access) != 0) {
        return 0666;
    }
    return source.st_gid == group && (source.st_mode & (access << 3U)) != 0 ? 0660 : kOwnerOnly;
}

/// The source, its parts, and the folders around it that are not around `target` too.
std::vector<std::filesystem::path> barriersAround(const std::string& source, const std::string& target) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path inside = fs::weakly_canonical(fs::absolute(target, ignored), ignored);
    std::vector<fs::path> barriers{source};
    for (fs::path folder = fs::canonical(source, ignored).parent_path();
         std::ranges::mismatch(folder, inside).in1 != folder.end(); folder = folder.parent_path()) {
        barriers.push_back(folder);
    }
    for (fs::recursive_directory_iterator part(source, ignored), end; part != end; part.increment(ignored)) {
        barriers.push_back(part->path());
    }
    return barriers;
}

/// A pipe does not say who may read what comes through it, and its mode is the owner's alone.
mode_t widestModeFor(const Output& output, gid_t group) {
    mode_t mode = output.content == Content::PrivateKey || output.content == Content::Draft ? kOwnerOnly : 0666;
    for (const std::string& source : output.sources) {
        for (const auto& barrier : barriersAround(source == "-" ? "/dev/stdin" : source, output.path)) {
            struct stat status{};
            mode &= stat(barrier.c_str(), &status) == 0 ? allowedBy(status, group) : kOwnerOnly;
        }
    }
    return mode;
}

mode_t usualMode() {
    // The mask can be read only by setting it. Meanwhile it is the strictest.
    const mode_t mask = umask(077);
    umask(mask);
    return 0666 & ~mask;
}

} // namespace

FileWriter::FileWriter(Output output) : output_(std::move(output)) {
    requireWritable(output_);
    struct stat before{};
    const bool exists = stat(output_.path.c_str(), &before) == 0;
    if (exists && output_.content == Content::Decisions && isOutputStream(output_.path)) {
        way_ = Way::Stream;
    } else if (exists && output_.ifExists == IfExists::Append) {
        way_ = Way::Append;
    } else {
        way_ = output_.ifExists == IfExists::Replace ? Way::Replace : Way::Create;
    }
    open();
    if (struct stat own{}; way_ != Way::Stream) {
        // Two runs that add to one log take turns.
        require((way_ != Way::Append || flock(file_->handle(), LOCK_EX) == 0) && fstat(file_->handle(), &own) == 0);
        sizeBefore_ = own.st_size;
        const mode_t mode = (exists ? before.st_mode : usualMode()) & widestModeFor(output_, own.st_gid);
        // Some file systems have no modes, and a shared log may be another user's.
        std::ignore = fchmod(file_->handle(), mode);
    }
}

/// Where the system allows it, Qt's temporary files have no name until they are whole.
void FileWriter::open() {
    const QString path = QString::fromStdString(output_.path);
    errno = 0;
    if (way_ == Way::Create) {
        auto file = std::make_unique<QTemporaryFile>(std::filesystem::absolute(output_.path).parent_path().c_str() +
                                                     QString("/.calibrant-XXXXXX"));
        require(file->open());
        file_ = std::move(file);
    } else if (way_ == Way::Replace) {
        file_ = std::make_unique<QSaveFile>(path);
        errno = access(output_.path.c_str(), W_OK) == 0 ? 0 : errno;
        require(file_->open(QIODevice::WriteOnly | QIODevice::Unbuffered));
    } else {
        file_ = std::make_unique<QFile>(path);
        require(file_->open(QIODevice::Append | QIODevice::ExistingOnly | QIODevice::Unbuffered));
    }
}

FileWriter::~FileWriter() {
    if (way_ == Way::Append) {
        std::ignore = ftruncate(file_->handle(), sizeBefore_);
    }
}

/// With the system's own word for the cause, since Qt's for a full disk is "Unknown error".
void FileWriter::require(bool succeeded) const {
    if (const int cause = errno; !succeeded) {
        const bool isFull = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
        throw inFile(output_.path, InputError("The file cannot be written: " + std::generic_category().message(cause) +
                                              (way_ == Way::Stream ? ". " : ". Nothing was changed. ") +
                                              (isFull ? "Make room on the disk, or choose another folder."
                                                      : "Choose another folder.")));
    }
}

void FileWriter::write(std::string_view contents) {
    while (!contents.empty()) {
        const ssize_t written = ::write(file_->handle(), contents.data(), contents.size());
        require(written >= 0 || errno == EINTR);
        contents.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

void FileWriter::commit() {
    require(way_ == Way::Stream || fsync(file_->handle()) == 0);
    if (way_ == Way::Replace) {
        require(static_cast<QSaveFile&>(*file_).commit());
    } else if (way_ == Way::Create) {
        // The renaming refuses a name that has been taken meanwhile.
        auto& file = static_cast<QTemporaryFile&>(*file_);
        if (!file.rename(QString::fromStdString(output_.path))) {
            const int cause = errno;
            requireWritable(output_);
            errno = cause;
            require(false);
        }
        file.setAutoRemove(false);
    }
    way_ = Way::Done;
    file_.reset();
}

void writeFile(const Output& output, std::string_view contents) {
    FileWriter file(output);
    file.write(contents);
    file.commit();
}

} // namespace calibrant
