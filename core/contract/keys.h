#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace calibrant {

inline constexpr std::size_t kSignatureBytes = 64;

/// A passphrase or a private key's text. Its memory is wiped when it goes.
class Secret {
public:
    Secret() = default;
    /// Copies `text` and wipes it.
    explicit Secret(std::string&& text);
    Secret(const Secret& other) = default;
    Secret& operator=(const Secret&) = delete;
    ~Secret();

    [[nodiscard]] std::string_view view() const { return text_; }

private:
    std::string text_;
};

/// An Ed25519 public key that is not of low order.
class PublicKey {
public:
    static PublicKey fromPem(std::string_view pem);

    [[nodiscard]] std::string pem() const;
    /// As OpenSSH shows it: `SHA256:` and 43 characters.
    [[nodiscard]] std::string fingerprint() const;
    [[nodiscard]] bool verifies(std::string_view message, std::string_view signature) const;

    bool operator==(const PublicKey&) const = default;

private:
    friend class PrivateKey;
    explicit PublicKey(const evp_pkey_st* key);

    std::string bytes_;
};

class PrivateKey {
public:
    static PrivateKey generate();
    static bool isEncrypted(std::string_view pem);
    static PrivateKey fromPem(std::string_view pem, const Secret& passphrase);

    /// PKCS#8, encrypted unless the passphrase is empty.
    [[nodiscard]] Secret pem(const Secret& passphrase) const;
    [[nodiscard]] PublicKey publicKey() const { return PublicKey(key_.get()); }
    [[nodiscard]] std::string sign(std::string_view message) const;

private:
    explicit PrivateKey(evp_pkey_st* key);

    std::shared_ptr<evp_pkey_st> key_;
};

} // namespace calibrant
