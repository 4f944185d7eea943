#pragma once

#include "base/progress.h"

#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>

struct XML_ParserStruct;
struct zip;
struct zip_file;

namespace calibrant {

/// A zip archive held in memory.
class ZipArchive {
public:
    explicit ZipArchive(std::string bytes);
    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] bool has(const std::string& name) const;

private:
    friend class XmlPart;
    [[nodiscard]] std::uint64_t indexOf(const std::string& name) const;

    std::string bytes_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::map<std::string, std::uint64_t> entries_;
    /// Over all the parts read, so that many small ones cannot add up past the limit.
    mutable std::uint64_t unpacked_ = 0;
};

/// An element's name and attributes, without their namespace prefixes.
struct XmlElement {
    std::string_view name;
    const char** attributes = nullptr;

    /// Empty if it is absent.
    std::string_view operator[](std::string_view attribute) const;
};

/// One XML file of an archive, parsed a block at a time.
class XmlPart {
public:
    struct Handler {
        std::function<void(const XmlElement&)> start;
        /// With the text since the last tag.
        std::function<void(std::string_view name, std::string_view text)> end = {};
    };

    XmlPart(const ZipArchive& archive, const std::string& name, Handler handler);
    XmlPart(const XmlPart&) = delete;
    XmlPart& operator=(const XmlPart&) = delete;
    ~XmlPart();

    /// False once the part has ended.
    bool parseMore();
    [[nodiscard]] double fractionRead() const;

    /// Looks through the rest of the part without parsing it, which is much quicker. It cannot be parsed afterwards.
    bool mentions(std::string_view word, Progress& progress);

private:
    /// Gives how many bytes it has put in `buffer`, which has room for a block.
    std::size_t unpackInto(void* buffer);
    void setCallbacks();
    template <typename Work>
    void guarded(const Work& work);

    const ZipArchive& archive_;
    Handler handler_;
    std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
    std::uint64_t lastTagAt_ = 0;
    std::size_t depth_ = 0;
    std::string text_;
    bool ended_ = false;
    std::exception_ptr error_;
};

[[noreturn]] void failAsDamagedWorkbook();

} // namespace calibrant
