#include "table/xml_part.h"

#include "base/error.h"
#include "table/byte_source.h"
#include "table/limits.h"

#include <expat.h>
#include <zip.h>

namespace calibrant {
namespace {

constexpr int kXmlBlockBytes = 128 << 10;
constexpr std::size_t kMaxDepth = 64;

std::string_view localName(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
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
}

bool ZipArchive::has(const std::string& name) const {
    return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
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
      file_(zip_fopen(archive.archive_.get(), name.c_str(), ZIP_FL_NOCASE), zip_fclose),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    zip_stat_t status{};
    if (!file_ || !parser_ || zip_stat(archive.archive_.get(), name.c_str(), ZIP_FL_NOCASE, &status) != 0) {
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

bool XmlPart::parseMore() {
    if (ended_) {
        return false;
    }
    void* buffer = XML_GetBuffer(parser_.get(), kXmlBlockBytes);
    const zip_int64_t size = buffer != nullptr ? zip_fread(file_.get(), buffer, kXmlBlockBytes) : -1;
    if (size < 0) {
        failAsDamagedWorkbook();
    }
    ended_ = size == 0;
    position_ += size;
    archive_.unpacked_ += size;
    checkUnpackedSize(archive_.unpacked_, archive_.bytes_.size());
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
