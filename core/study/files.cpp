#include "study/files.h"

#include "base/json.h"
#include "evidence/cohort.h"
#include "table/byte_source.h"
#include "table/rereadable.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSaveFile>
#include <unistd.h>

namespace calibrant {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} << 10U;

[[noreturn]] void failToWrite(const std::string& path, const QString& why) {
    throw inFile(path, InputError("The file cannot be written: " + why.toStdString() +
                                  ". Nothing was changed. Choose another folder, or make room."));
}

bool writeAll(QFileDevice& file, std::string_view contents) {
    return file.write(contents.data(), std::ssize(contents)) == std::ssize(contents) && file.flush();
}

} // namespace

std::string readSmallFile(const std::string& path) {
    try {
        FileSource file(path, false);
        const auto source = textOf(file, "");
        std::string text;
        while (source->appendTo(text, kBlockBytes)) {
            if (text.size() > kMaxJsonBytes) {
                throw InputError("The file is over " + std::to_string(kMaxJsonBytes >> 20U) +
                                 " MiB, too large for a study, contract or key.");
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

FileWriter::FileWriter(const std::string& path)
    : path_(path), file_(std::make_unique<QSaveFile>(QString::fromStdString(path))) {
    if (!file_->open(QIODevice::WriteOnly)) {
        failToWrite(path_, file_->errorString());
    }
}

FileWriter::~FileWriter() = default;

void FileWriter::write(std::string_view contents) {
    if (!writeAll(*file_, contents)) {
        failToWrite(path_, file_->errorString());
    }
}

void FileWriter::commit() {
    if (!file_->commit()) {
        failToWrite(path_, file_->errorString());
    }
}

void replaceFile(const std::string& path, std::string_view contents) {
    FileWriter file(path);
    file.write(contents);
    file.commit();
}

void requireAbsent(const std::string& path) {
    if (const QFileInfo file(QString::fromStdString(path)); file.exists() || file.isSymLink()) {
        throw inFile(path, InputError("The file already exists, and is never overwritten. Choose another name."));
    }
}

void createFile(const std::string& path, std::string_view contents, Readers readers) {
    requireAbsent(path);
    const QFile::Permissions owner = QFile::ReadOwner | QFile::WriteOwner;
    const QFile::Permissions anyone = owner | QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther;
    const QString target = QString::fromStdString(path);
    QFile file(target + ".part" + QString::number(QCoreApplication::applicationPid()));
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly | QIODevice::Unbuffered,
                   readers == Readers::Anyone ? anyone : owner)) {
        failToWrite(path, file.errorString());
    }
    // QFile::rename refuses a name that has been taken meanwhile.
    if (!writeAll(file, contents) || fsync(file.handle()) != 0 || !file.rename(target)) {
        const QString why = file.errorString();
        file.remove();
        failToWrite(path, why);
    }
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
