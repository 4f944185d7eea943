#include "table/byte_source.h"

#include "base/error.h"
#include "base/text.h"
#include "table/limits.h"
#include "table/text_decoder.h"

#include <sys/stat.h>
#include <zlib.h>

#include <system_error>
#include <utility>

namespace calibrant {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10U;

[[noreturn]] void failToRead() {
    throw InputError("The file cannot be read: " + std::generic_category().message(errno) + ".");
}

class Gunzip final : public ByteSource {
public:
    explicit Gunzip(ByteSource& packed) : packed_(packed) {
        constexpr int gzipWindow = 16 + MAX_WBITS;
        if (inflateInit2(&stream_, gzipWindow) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Gunzip(const Gunzip&) = delete;
    Gunzip& operator=(const Gunzip&) = delete;
    ~Gunzip() override { inflateEnd(&stream_); }

    bool appendTo(std::string& out, std::size_t size) override {
        const std::size_t start = out.size();
        out.resize(start + size);
        stream_.next_out = writableBytesOf(out) + start;
        stream_.avail_out = static_cast<uInt>(size);
        while (stream_.avail_out > 0 && (stream_.avail_in > 0 || refill() || insideMember_)) {
            // Tapes and some uploaders pad a file with zeros, which gzip itself passes over.
            if (!insideMember_ && *stream_.next_in == 0) {
                ++stream_.next_in;
                --stream_.avail_in;
                continue;
            }
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) {
                throw InputError("The gzip archive is cut off or damaged. Copy or export it again.");
            }
            insideMember_ = status == Z_OK;
            if (!insideMember_) {
                inflateReset(&stream_);
            }
        }
        out.resize(out.size() - stream_.avail_out);
        unpackedBytes_ += out.size() - start;
        checkUnpackedSize(unpackedBytes_, packedBytes_);
        return out.size() > start;
    }

private:
    bool refill() {
        input_.clear();
        packed_.appendTo(input_, kReadBytes);
        packedBytes_ += input_.size();
        stream_.next_in = writableBytesOf(input_);
        stream_.avail_in = static_cast<uInt>(input_.size());
        return !input_.empty();
    }

    ByteSource& packed_;
    z_stream stream_{};
    std::string input_;
    bool insideMember_ = false;
    std::uint64_t packedBytes_ = 0;
    std::uint64_t unpackedBytes_ = 0;
};

class Utf8Text final : public ByteSource {
public:
    Utf8Text(Input& file, const std::string& encoding)
        : gunzip_(file.head().starts_with("\x1f\x8b") ? std::make_unique<Gunzip>(file) : nullptr),
          bytes_(gunzip_ ? static_cast<ByteSource&>(*gunzip_) : file) {
        bytes_.appendTo(pending_, kReadBytes);
        const auto marked = QStringConverter::encodingForData(pending_);
        decoder_.emplace(marked ? QStringConverter::nameForEncoding(*marked) : (encoding.empty() ? "UTF-8" : encoding));
        // UTF-8 passes as it is; its readers check it, since they know the line.
        if (decoder_->name() == "UTF-8") {
            decoder_.reset();
            pending_.erase(0, pending_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        }
    }

    bool appendTo(std::string& out, std::size_t size) override {
        if (!decoder_ && pending_.empty()) {
            return bytes_.appendTo(out, size);
        }
        if (decoder_ && pending_.empty() && !bytes_.appendTo(pending_, size)) {
            decoder_->finish();
            return false;
        }
        out += decoder_ ? decoder_->decode(pending_) : pending_;
        pending_.clear();
        return true;
    }

private:
    std::unique_ptr<Gunzip> gunzip_;
    ByteSource& bytes_;
    std::string pending_;
    std::optional<TextDecoder> decoder_;
};

} // namespace

FileSource::FileSource(const std::string& path, bool hashed)
    : file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
    struct stat status{};
    if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
        failToRead();
    }
    size_ = status.st_size;
    if (hashed) {
        hash_.emplace();
    }
    readInto(head_, 512);
}

void FileSource::readInto(std::string& out, std::size_t size) {
    const std::size_t start = out.size();
    out.resize(start + size);
    out.resize(start + std::fread(out.data() + start, 1, size, file_.get()));
    if (std::ferror(file_.get()) != 0) {
        failToRead();
    }
    position_ += out.size() - start;
    if (hash_) {
        hash_->add(std::string_view(out).substr(start));
    }
}

bool FileSource::appendTo(std::string& out, std::size_t size) {
    const std::size_t start = out.size();
    if (!std::exchange(headTaken_, true)) {
        out += head_;
    }
    readInto(out, size);
    return out.size() > start;
}

double FileSource::fractionRead() const {
    return size_ > 0 ? std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_)) : 0;
}

std::string FileSource::finishSha256() {
    if (!hash_) {
        return {};
    }
    for (std::string rest; appendTo(rest, kReadBytes);) {
        rest.clear();
    }
    return toHex(hash_->finish());
}

std::unique_ptr<ByteSource> textOf(Input& file, const std::string& encoding) {
    return std::make_unique<Utf8Text>(file, encoding);
}

void checkUnpackedSize(std::uint64_t unpacked, std::uint64_t packed) {
    if (unpacked > kFreeUnpackedBytes && unpacked / kMaxUnpackRatio > packed) {
        throw InputError("The file unpacks to over " + std::to_string(kFreeUnpackedBytes >> 20U) + " MiB and over " +
                         std::to_string(kMaxUnpackRatio) +
                         " times its size, which is the limit. Save it as plain CSV.");
    }
}

} // namespace calibrant
