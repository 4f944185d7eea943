#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

class QFileDevice;

// The one way in which a file is written, and the guard in front of it.
namespace calibrant {

/// What a file holds. All but the first two are records that cannot be made again, or are dear to, so only a file of
/// the same kind ever replaces one.
enum class Content : std::uint8_t { Other, Table, Study, Contract, Trust, PublicKey, PrivateKey, Decisions, Draft };

enum class IfExists : std::uint8_t { Refuse, Replace, Append };

struct Output {
    std::string path;
    Content content = Content::Other;
    IfExists ifExists = IfExists::Refuse;
    /// The tables whose rows it holds; `-` is standard input. It never replaces one of them, and no one may read it who
    /// may not read them all.
    std::vector<std::string> sources = {};
};

/// While one of these lives, no write replaces or extends these files, or the parts of these folders.
class FilesInUse {
public:
    explicit FilesInUse(std::vector<std::string> paths = {}) { set(std::move(paths)); }
    FilesInUse(const FilesInUse&) = delete;
    FilesInUse& operator=(const FilesInUse&) = delete;
    ~FilesInUse() { set({}); }

    void set(std::vector<std::string> paths);
};

/// Whether the path is a pipe, a device or standard output. Only decisions may go there, whatever `ifExists` says.
bool isOutputStream(const std::string& path);

/// Throws the InputError that FileWriter would, so that no one types a passphrase or waits in vain.
void requireWritable(const Output& output);

/// Writes all or nothing: without commit(), what was there stays, and nothing is left beside it. Only a stream keeps
/// what it has been sent, and a file that is appended to if the program is killed. Failures are InputErrors.
class FileWriter {
public:
    explicit FileWriter(Output output);
    FileWriter(const FileWriter&) = delete;
    FileWriter& operator=(const FileWriter&) = delete;
    ~FileWriter();

    void write(std::string_view contents);
    void commit();

private:
    enum class Way : std::uint8_t { Create, Replace, Append, Stream, Done };

    void open();
    void require(bool succeeded) const;

    Output output_;
    Way way_ = Way::Done;
    std::unique_ptr<QFileDevice> file_;
    std::int64_t sizeBefore_ = 0;
};

void writeFile(const Output& output, std::string_view contents);

inline void createFile(const std::string& path, std::string_view contents, Content content = Content::Other) {
    writeFile({path, content}, contents);
}
inline void replaceFile(const std::string& path, std::string_view contents, Content content = Content::Other) {
    writeFile({path, content, IfExists::Replace}, contents);
}
inline void requireAbsent(const std::string& path) {
    requireWritable({path});
}

} // namespace calibrant
