#pragma once

#include "contract/keys.h"

#include <cstdint>
#include <string>

class QSaveFile;

namespace calibrant {

/// A study, contract or public key, whole; `-` is standard input. Throws InputError if it is unreadable or too large.
std::string readSmallFile(const std::string& path);

/// A private key or a passphrase, read so that no copy of it is left in memory.
Secret readSecretFile(const std::string& path);

/// Both write all or nothing. A failure leaves what was there, and throws InputError.
void replaceFile(const std::string& path, std::string_view contents);
enum class Readers : std::uint8_t { Anyone, OwnerOnly };
void createFile(const std::string& path, std::string_view contents, Readers readers = Readers::Anyone);

/// replaceFile() for what is too large to hold at once. Without commit(), what was there stays.
class FileWriter {
public:
    explicit FileWriter(const std::string& path);
    ~FileWriter();
    void write(std::string_view contents);
    void commit();

private:
    std::string path_;
    std::unique_ptr<QSaveFile> file_;
};

/// Throws InputError if createFile() would refuse, so that no one types a passphrase in vain.
void requireAbsent(const std::string& path);

enum class FileKind : std::uint8_t { Cohort, Study, Contract };

/// By its contents. What cannot be read counts as a cohort, whose reader says why.
FileKind kindOfFile(const std::string& path);

} // namespace calibrant
