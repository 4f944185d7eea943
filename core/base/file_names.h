#pragma once

#include "base/error.h"

namespace calibrant {

/// The file's name without its folders, for messages, titles and contracts.
std::string fileNameOf(const std::string& path);
/// `error`, led by the name of the file that it is about.
InputError inFile(const std::string& path, const InputError& error);

} // namespace calibrant
