#pragma once

#include "contract/keys.h"
#include "files/file_writer.h"

#include <cstdint>
#include <string>

namespace calibrant {

/// A study, contract or public key, whole; `-` is standard input. Throws InputError if it is unreadable or too large.
std::string readSmallFile(const std::string& path);

/// A private key or a passphrase, read so that no copy of it is left in memory.
Secret readSecretFile(const std::string& path);

enum class FileKind : std::uint8_t { Cohort, Study, Contract };

/// By its contents. What cannot be read counts as a cohort, whose reader says why.
FileKind kindOfFile(const std::string& path);

} // namespace calibrant
