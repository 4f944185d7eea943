#pragma once

#include <map>
#include <string>

namespace calibrant::fuzz {

/// Feeds any bytes to one of our parsers, which may refuse them, but must not crash, hang or break its promises.
using Target = void (*)(std::string_view bytes);

/// By the name of their folder of seeds.
const std::map<std::string, Target>& targets();

} // namespace calibrant::fuzz
