#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace calibrant {

class Sha256 {
public:
    Sha256();
    void add(std::string_view bytes);
    /// The 32 bytes of the digest. Nothing can be added until restart().
    std::string finish();
    void restart();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string sha256(std::string_view bytes);
void appendHex(std::string& out, std::string_view bytes);
std::string toHex(std::string_view bytes);

/// `sha256:` and 64 hex digits.
std::string idFromDigest(std::string_view digest);
bool isId(std::string_view text);

std::string toBase64(std::string_view bytes);

/// Reads the standard and the URL-safe alphabet, padded or not. Empty for anything else.
std::optional<std::string> fromBase64(std::string_view text);

/// OpenSSL takes and gives bytes as unsigned char.
inline const unsigned char* bytesOf(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}
inline unsigned char* writableBytesOf(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

} // namespace calibrant
