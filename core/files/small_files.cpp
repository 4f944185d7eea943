#include "files/small_files.h"

#include "base/file_names.h"
#include "base/json.h"
#include "base/text.h"
#include "table/byte_source.h"
#include "table/rereadable.h"

#include <QFile>
#include <unistd.h>

namespace calibrant {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} << 10U;

} // namespace

std::string readSmallFile(const std::string& path) {
    try {
        FileSource file(path, false);
        const auto source = textOf(file, "");
        std::string text;
        while (source->appendTo(text, kBlockBytes)) {
            if (text.size() > kMaxJsonBytes) {
                throw InputError(
                    "The file is over " + std::to_string(kMaxJsonBytes >> 20U) +
                    " MiB, too large for a study, contract or key. Check that it is the file that you meant.");
            }
        }
        return text;
    } catch (const InputError& error) {
        throw inFile(path, error);
    }
}

Secret readSecretFile(const std::string& path) {
    constexpr qint64 longest = 65'536;
    QFile file(QString::fromStdString(path));
    const auto mode = QIODevice::ReadOnly | QIODevice::Unbuffered;
    std::string text(longest, '\0');
    const bool opened = path == "-" ? file.open(STDIN_FILENO, mode) : file.open(mode);
    const qint64 size = opened ? file.read(text.data(), longest) : -1;
    if (size < 0) {
        throw inFile(path, InputError("The file cannot be read: " + file.errorString().toStdString() + "."));
    }
    text.resize(size);
    return Secret(std::move(text));
}

FileKind kindOfFile(const std::string& path) {
    std::string text;
    try {
        if (!isStream(path)) {
            FileSource file(path, false);
            const auto source = textOf(file, "");
            source->appendTo(text, kBlockBytes);
            while (trimmed(text).starts_with('{') && text.size() < 4 * kBlockBytes &&
                   source->appendTo(text, kBlockBytes)) {
            }
        }
    } catch (const InputError&) {
        return FileKind::Cohort;
    }
    const std::string_view json = trimmed(text);
    const std::size_t lineEnd = json.find_first_of("\r\n");
    const bool isJsonLines = lineEnd != std::string_view::npos && trimmed(json.substr(0, lineEnd)).ends_with('}') &&
                             trimmed(json.substr(lineEnd)).starts_with('{');
    if (!json.starts_with('{') || isJsonLines || path.ends_with(".jsonl") || path.ends_with(".ndjson")) {
        return FileKind::Cohort;
    }
    return json.find("\"payload") != std::string_view::npos && json.find("calibrant/study/") == std::string_view::npos
               ? FileKind::Contract
               : FileKind::Study;
}

} // namespace calibrant
