#include "table/xml_part.h"

#include "base/error.h"
#include "base/text.h"
#include "table/byte_source.h"
#include "table/limits.h"

#include <expat.h>
#include <zip.h>

#include <algorithm>
#include <filesystem>

namespace calibrant {
namespace {

constexpr int kXmlBlockBytes = 128 << 10;
constexpr std::size_t kMaxDepth = 64;

std::string_view localName(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

/// Some writers on Windows put backslashes in the names, and Excel opens their files.
std::string entryKey(std::string_view name) {
    std::string key = '/' + asciiLower(name);
    std::ranges::replace(key, '\\', '/');
    return std::filesystem::path(key).lexically_normal().relative_path();
}

} // namespace

void failAsDamagedWorkbook() {
    throw InputError("The workbook is cut off or damaged. Copy or save it again.");
}

ZipArchive::ZipArchive(std::string bytes) : bytes_(std::move(bytes)), archive_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    archive_.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr);
    if (!archive_) {
        zip_source_free(source);
        failAsDamagedWorkbook();
    }
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
        if (const char* name = zip_get_name(archive_.get(), index, 0)) {
            entries_.emplace(entryKey(name), index);
        }
    }
}

bool ZipArchive::has(const std::string& name) const {
    return !name.empty() && entries_.contains(entryKey(name));
}

std::uint64_t ZipArchive::indexOf(const std::string& name) const {
    if (!has(name)) {
        failAsDamagedWorkbook();
    }
    return entries_.at(entryKey(name));
}

std::string_view XmlElement::operator[](std::string_view attribute) const {
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (localName(pair[0]) == attribute) {
            return pair[1];
        }
    }
    return {};
}

XmlPart::XmlPart(const ZipArchive& archive, const std::string& name, Handler handler)
    : archive_(archive), handler_(std::move(handler)),
      file_(zip_fopen_index(archive.archive_.get(), archive.indexOf(name), 0), zip_fclose),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    zip_stat_t status{};
    if (!file_ || !parser_ || zip_stat_index(archive.archive_.get(), archive.indexOf(name), 0, &status) != 0) {
        failAsDamagedWorkbook();
    }
    size_ = status.size;
    checkUnpackedSize(size_, archive.bytes_.size());
    setCallbacks();
}

XmlPart::~XmlPart() = default;

/// An exception must not pass through the parser's C frames.
template <typename Work>
void XmlPart::guarded(const Work& work) {
    try {
        if (!error_) {
            work();
        }
    } catch (...) {
        error_ = std::current_exception();
        XML_StopParser(parser_.get(), XML_FALSE);
    }
}

void XmlPart::setCallbacks() {
    XML_SetUserData(parser_.get(), this);
    XML_SetStartElementHandler(parser_.get(), [](void* data, const char* name, const char** attributes) {
        auto& part = *static_cast<XmlPart*>(data);
        part.guarded([&] {
            if (++part.depth_ > kMaxDepth) {
                failAsDamagedWorkbook();
            }
            part.lastTagAt_ = part.position_;
            part.text_.clear();
            part.handler_.start({localName(name), attributes});
        });
    });
    XML_SetEndElementHandler(parser_.get(), [](void* data, const char* name) {
        auto& part = *static_cast<XmlPart*>(data);
        part.guarded([&] {
            --part.depth_;
            if (part.handler_.end) {
                part.handler_.end(localName(name), part.text_);
            }
            part.text_.clear();
        });
    });
    XML_SetCharacterDataHandler(parser_.get(), [](void* data, const char* text, int length) {
        auto& part = *static_cast<XmlPart*>(data);
        part.guarded([&] { part.text_.append(text, length); });
    });
    // No workbook declares entities, which could expand without bound.
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* data, const char*, const char*, const char*, int) {
        static_cast<XmlPart*>(data)->guarded(failAsDamagedWorkbook);
    });
}

std::size_t XmlPart::unpackInto(void* buffer) {
    const zip_int64_t size = buffer != nullptr ? zip_fread(file_.get(), buffer, kXmlBlockBytes) : -1;
    if (size < 0) {
        failAsDamagedWorkbook();
    }
    ended_ = size == 0;
    position_ += size;
    archive_.unpacked_ += size;
    checkUnpackedSize(archive_.unpacked_, archive_.bytes_.size());
    return size;
}

bool XmlPart::mentions(std::string_view word, Progress& progress) {
    // Each block follows the end of the one before, in case the word lies across the two.
    for (std::string text(word.size(), ' '); !ended_; text.erase(0, text.size() - word.size())) {
        progress.throwIfCancelled();
        text.resize(word.size() + kXmlBlockBytes);
        text.resize(word.size() + unpackInto(text.data() + word.size()));
        if (text.find(word) != std::string::npos) {
            return true;
        }
    }
    return false;
}

bool XmlPart::parseMore() {
    if (ended_) {
        return false;
    }
    const std::size_t size = unpackInto(XML_GetBuffer(parser_.get(), kXmlBlockBytes));
    if (position_ - lastTagAt_ > kMaxLineBytes) {
        throw InputError("A cell is longer than the limit of " + std::to_string(kMaxLineBytes >> 20U) + " MiB.");
    }
    if (XML_ParseBuffer(parser_.get(), static_cast<int>(size), ended_ ? 1 : 0) != XML_STATUS_OK) {
        error_ ? std::rethrow_exception(error_) : failAsDamagedWorkbook();
    }
    return true;
}

double XmlPart::fractionRead() const {
    return size_ > 0 ? std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_)) : 1;
}

} // namespace calibrant
