#include "files/file_writer.h"

#include "base/file_names.h"
#include "base/names.h"

#include <QFile>
#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

namespace calibrant {
namespace {

constexpr Names<Content, 9> kContentNouns{{"something else", "a table", "a study", "a signed contract", "a trust file",
                                           "a public key", "a private key", "a log of decisions", "an unsaved draft"}};

std::mutex filesInUseLock;
std::map<const FilesInUse*, std::vector<std::string>> filesInUse;

bool isOpenAs(int descriptor, const std::string& path) {
    struct stat held{};
    struct stat named{};
    return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

/// By what the paths lead to, so that links and other spellings make no difference.
bool wouldChange(const Output& output, const std::string& input) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (input == "-") {
        return isOpenAs(STDIN_FILENO, output.path) && !fs::is_character_file(output.path, ignored);
    }
    if (!fs::is_directory(input, ignored)) {
        return fs::equivalent(output.path, input, ignored);
    }
    // A new table in a folder of parts would be read as one more of them.
    const bool matters =
        output.content == Content::Table || output.content == Content::Decisions || fs::exists(output.path, ignored);
    const fs::path target = fs::weakly_canonical(fs::absolute(output.path, ignored), ignored);
    const fs::path folder = fs::canonical(input, ignored);
    return matters && std::ranges::mismatch(folder, target).in1 == folder.end();
}

bool wouldChangeAnInput(const Output& output) {
    std::vector<std::string> inputs = output.sources;
    {
        const std::scoped_lock lock(filesInUseLock);
        for (const auto& entry : filesInUse) {
            inputs.insert(inputs.end(), entry.second.begin(), entry.second.end());
        }
    }
    return std::ranges::any_of(inputs, [&](const std::string& input) { return wouldChange(output, input); });
}

/// By the marks of each format, so that a damaged file is kept too.
Content contentOf(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        throw InputError("The file exists and cannot be read, so it is not replaced. Choose another name.");
    }
    // Without the NULs, a file that was saved again as UTF-16 has the same marks.
    QByteArray head = file.read(65'536).replace('\0', "");
    const QByteArray firstLine = head.left(head.indexOf('\n'));
    const bool isJson = head.left(64).contains('{');
    Content content = Content::Other;
    if (firstLine.contains("score_id") && firstLine.contains("contract_id")) {
        content = Content::Decisions;
    } else if (isJson && head.contains("calibrant/study/")) {
        // A draft holds its study as one string.
        content = head.contains(R"(\"calibrant/study/)") ? Content::Draft : Content::Study;
    } else if (isJson && head.contains("calibrant/trust/")) {
        content = Content::Trust;
    } else if (isJson && head.contains("\"payload")) {
        content = Content::Contract;
    } else if (head.contains("PRIVATE KEY-----")) {
        content = Content::PrivateKey;
    } else if (head.contains("-----BEGIN PUBLIC KEY-----")) {
        content = Content::PublicKey;
    }
    head.fill('\0');
    return content;
}

void guard(const Output& output) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (wouldChangeAnInput(output)) {
        throw InputError("This is one of the inputs, or in their folder of parts, and writing here would change "
                         "them. Choose another name or folder.");
    }
    if (!fs::exists(fs::symlink_status(output.path, ignored)) ||
        (output.content == Content::Decisions && isOutputStream(output.path))) {
        return;
    }
    if (fs::exists(output.path, ignored) && !fs::is_regular_file(output.path, ignored)) {
        throw InputError("This is a folder, a pipe or a device that already exists. Choose another name.");
    }
    if (output.ifExists == IfExists::Refuse) {
        throw output.content == Content::Decisions
            ? InputError("The file already exists, and may be the only record of past decisions.",
                         "Add to it with --append, give it up with --replace, or choose another name.")
            : InputError("The file already exists, and is never overwritten. Choose another name.");
    }
    const Content found = fs::exists(output.path, ignored) ? contentOf(output.path) : Content::Other;
    if (found == Content::PrivateKey || (found != Content::Other && found != output.content)) {
        throw InputError("This file is " + kContentNouns(found) + ", which would be lost. Choose another name.");
    }
}

} // namespace

void FilesInUse::set(std::vector<std::string> paths) {
    const std::scoped_lock lock(filesInUseLock);
    if (paths.empty()) {
        filesInUse.erase(this);
    } else {
        filesInUse[this] = std::move(paths);
    }
}

bool isOutputStream(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_fifo(path, ignored) || std::filesystem::is_character_file(path, ignored) ||
           isOpenAs(STDOUT_FILENO, path);
}

void requireWritable(const Output& output) {
    try {
        guard(output);
    } catch (const InputError& error) {
        throw inFile(output.path, error);
    }
}

} // namespace calibrant
