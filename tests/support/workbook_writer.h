#pragma once

#include <string>
#include <vector>

namespace calibrant::test {

struct NamedText {
    std::string name;
    std::string text;
};

/// The bytes of an .xlsx file with these sheets' XML. Empty strings or styles are left out.
std::string workbookOf(const std::vector<NamedText>& sheets, const std::string& strings = {},
                       const std::string& styles = {}, const std::string& properties = {});

std::string gzipOf(std::string_view bytes);

} // namespace calibrant::test
