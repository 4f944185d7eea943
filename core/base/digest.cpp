#include "base/digest.h"

#include <openssl/evp.h>

#include <algorithm>
#include <stdexcept>

namespace calibrant {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::string_view kIdPrefix = "sha256:";

void requireHashed(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error("OpenSSL cannot compute SHA-256.");
    }
}

} // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    requireHashed(context_ != nullptr);
    restart();
}

void Sha256::restart() {
    // Looking the algorithm up, as EVP_sha256() has OpenSSL do each time, costs more than hashing a short text.
    static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    requireHashed(EVP_DigestInit_ex2(context_.get(), algorithm, nullptr) == 1);
}

void Sha256::add(std::string_view bytes) {
    requireHashed(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
}

std::string Sha256::finish() {
    std::string digest(32, '\0');
    requireHashed(EVP_DigestFinal_ex(context_.get(), writableBytesOf(digest), nullptr) == 1);
    return digest;
}

std::string sha256(std::string_view bytes) {
    thread_local Sha256 hash;
    hash.restart();
    hash.add(bytes);
    return hash.finish();
}

void appendHex(std::string& out, std::string_view bytes) {
    std::size_t at = out.size();
    out.resize(at + 2 * bytes.size());
    for (const char c : bytes) {
        out[at++] = kHexDigits[static_cast<unsigned char>(c) / 16];
        out[at++] = kHexDigits[static_cast<unsigned char>(c) % 16];
    }
}

std::string toHex(std::string_view bytes) {
    std::string hex;
    appendHex(hex, bytes);
    return hex;
}

std::string idFromDigest(std::string_view digest) {
    return std::string(kIdPrefix) + toHex(digest);
}

bool isId(std::string_view text) {
    return text.starts_with(kIdPrefix) && text.size() == kIdPrefix.size() + 64 &&
           text.find_first_not_of(kHexDigits, kIdPrefix.size()) == std::string_view::npos;
}

std::string toBase64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
    EVP_EncodeBlock(writableBytesOf(text), bytesOf(bytes), static_cast<int>(bytes.size()));
    text.pop_back();
    return text;
}

std::optional<std::string> fromBase64(std::string_view text) {
    std::string standard(text);
    std::ranges::replace(standard, '-', '+');
    std::ranges::replace(standard, '_', '/');
    standard.append((4 - standard.size() % 4) % 4, '=');
    std::string bytes(standard.size() / 4 * 3, '\0');
    if (EVP_DecodeBlock(writableBytesOf(bytes), bytesOf(standard), static_cast<int>(standard.size())) < 0) {
        return std::nullopt;
    }
    // OpenSSL counts the padding as data, and forgives stray bits and spaces; encoding again catches those.
    bytes.resize(bytes.size() - (standard.ends_with("==") ? 2 : (standard.ends_with('=') ? 1 : 0)));
    return toBase64(bytes) == standard ? std::optional(bytes) : std::nullopt;
}

} // namespace calibrant
