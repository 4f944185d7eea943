#include "base/file_names.h"

#include "base/text.h"

namespace calibrant {

std::string fileNameOf(const std::string& path) {
    if (path == "-") {
        return "standard input";
    }
    const std::string file = path.substr(0, path.find_last_not_of('/') + 1);
    return file.substr(file.find_last_of('/') + 1);
}

InputError inFile(const std::string& path, const InputError& error) {
    return InputError(printable(fileNameOf(path)) + ": " + error.what(), error.optionHint());
}

} // namespace calibrant
