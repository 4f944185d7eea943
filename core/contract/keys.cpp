#include "contract/keys.h"

#include "base/digest.h"
#include "base/error.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include <algorithm>
#include <array>

namespace calibrant {
namespace {

constexpr std::size_t kKeyBytes = 32;

constexpr int kPbkdf2Rounds = 600'000;

void requireKeyWork(bool succeeded) {
    if (!succeeded) {
        ERR_clear_error();
        throw std::runtime_error("OpenSSL could not work with the key.");
    }
}

template <typename Type, typename Result>
auto owned(Type* object, Result (*release)(Type*)) {
    requireKeyWork(object != nullptr);
    return std::unique_ptr<Type, Result (*)(Type*)>(object, release);
}

auto readerOf(std::string_view text) {
    return owned(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())), BIO_free);
}

std::string contentsOf(BIO* buffer) {
    std::string text(BIO_ctrl_pending(buffer), '\0');
    requireKeyWork(BIO_read(buffer, text.data(), static_cast<int>(text.size())) > 0);
    return text;
}

auto keyOf(std::string_view bytes) {
    return owned(EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytesOf(bytes), bytes.size()), EVP_PKEY_free);
}

/// OpenSSL accepts these keys, and under them one signature fits many messages. They are the y coordinates of the
/// points whose order divides 8, with the two spellings that are not reduced modulo 2^255 - 19.
bool hasLowOrder(std::string bytes) {
    constexpr std::array<std::string_view, 7> coordinates{
        "0000000000000000000000000000000000000000000000000000000000000000",
        "0100000000000000000000000000000000000000000000000000000000000000",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
        "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
        "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
        "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f"};
    bytes.back() = static_cast<char>(bytes.back() & 0x7f);
    return std::ranges::find(coordinates, toHex(bytes)) != coordinates.end();
}

/// Also keeps OpenSSL from asking at the terminal by itself.
int supplyPassphrase(char* buffer, int size, int /*writing*/, void* passphrase) {
    const auto text = *static_cast<const std::string_view*>(passphrase);
    return std::ssize(text) > size ? -1 : static_cast<int>(text.copy(buffer, text.size()));
}

void requireEd25519(const EVP_PKEY* key) {
    if (EVP_PKEY_is_a(key, "ED25519") != 1) {
        throw InputError("This key is not an Ed25519 key, the only kind that signs contracts.");
    }
}

} // namespace

Secret::Secret(std::string&& text) : text_(text) {
    OPENSSL_cleanse(text.data(), text.size());
}

Secret::~Secret() {
    OPENSSL_cleanse(text_.data(), text_.size());
}

PublicKey::PublicKey(const evp_pkey_st* key) : bytes_(kKeyBytes, '\0') {
    requireEd25519(key);
    std::size_t size = bytes_.size();
    requireKeyWork(EVP_PKEY_get_raw_public_key(key, writableBytesOf(bytes_), &size) == 1);
    if (hasLowOrder(bytes_)) {
        throw InputError("This public key is of low order: anyone could sign for it. Make a new key.");
    }
}

PublicKey PublicKey::fromPem(std::string_view pem) {
    std::string_view noPassphrase;
    const bool isPublic = pem.find("-----BEGIN PUBLIC KEY-----") != std::string_view::npos;
    EVP_PKEY* key =
        isPublic ? PEM_read_bio_PUBKEY(readerOf(pem).get(), nullptr, supplyPassphrase, &noPassphrase) : nullptr;
    if (key == nullptr) {
        ERR_clear_error();
        throw InputError("This is not a public key. Use the signer's .pub file, which starts with BEGIN PUBLIC KEY.");
    }
    return PublicKey(owned(key, EVP_PKEY_free).get());
}

std::string PublicKey::pem() const {
    const auto buffer = owned(BIO_new(BIO_s_mem()), BIO_free);
    requireKeyWork(PEM_write_bio_PUBKEY(buffer.get(), keyOf(bytes_).get()) == 1);
    return contentsOf(buffer.get());
}

std::string PublicKey::fingerprint() const {
    using namespace std::string_literals;
    std::string digest = toBase64(sha256("\0\0\0\x0bssh-ed25519\0\0\0\x20"s + bytes_));
    std::erase(digest, '=');
    return "SHA256:" + digest;
}

bool PublicKey::verifies(std::string_view message, std::string_view signature) const {
    const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    const auto key = keyOf(bytes_);
    requireKeyWork(EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1);
    const bool good =
        EVP_DigestVerify(context.get(), bytesOf(signature), signature.size(), bytesOf(message), message.size()) == 1;
    ERR_clear_error();
    return good;
}

PrivateKey::PrivateKey(evp_pkey_st* key) : key_(owned(key, EVP_PKEY_free)) {
    requireEd25519(key);
}

PrivateKey PrivateKey::generate() {
    return PrivateKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
}

bool PrivateKey::isEncrypted(std::string_view pem) {
    return pem.find("BEGIN ENCRYPTED PRIVATE KEY") != std::string_view::npos;
}

PrivateKey PrivateKey::fromPem(std::string_view pem, const Secret& passphrase) {
    std::string_view text = passphrase.view();
    EVP_PKEY* key = PEM_read_bio_PrivateKey(readerOf(pem).get(), nullptr, supplyPassphrase, &text);
    if (key == nullptr) {
        ERR_clear_error();
        throw InputError(isEncrypted(pem) ? "The passphrase does not unlock this key. Check it and try again."
                                          : "This is not a private key. Use the .key file, not the .pub file.");
    }
    return PrivateKey(key);
}

Secret PrivateKey::pem(const Secret& passphrase) const {
    const auto buffer = owned(BIO_new(BIO_s_secmem()), BIO_free);
    const auto plain = owned(EVP_PKEY2PKCS8(key_.get()), PKCS8_PRIV_KEY_INFO_free);
    const std::string_view text = passphrase.view();
    if (text.size() > PEM_BUFSIZE) {
        throw InputError("A passphrase can be at most " + std::to_string(PEM_BUFSIZE) + " bytes long.");
    }
    if (text.empty()) {
        requireKeyWork(PEM_write_bio_PKCS8_PRIV_KEY_INFO(buffer.get(), plain.get()) == 1);
    } else {
        constexpr int saltBytes = 16;
        const auto sealed = owned(PKCS8_encrypt(-1, EVP_aes_256_cbc(), text.data(), static_cast<int>(text.size()),
                                                nullptr, saltBytes, kPbkdf2Rounds, plain.get()),
                                  X509_SIG_free);
        requireKeyWork(PEM_write_bio_PKCS8(buffer.get(), sealed.get()) == 1);
    }
    return Secret(contentsOf(buffer.get()));
}

std::string PrivateKey::sign(std::string_view message) const {
    const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    std::string signature(kSignatureBytes, '\0');
    std::size_t size = signature.size();
    requireKeyWork(EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
                   EVP_DigestSign(context.get(), writableBytesOf(signature), &size, bytesOf(message), message.size()) ==
                       1);
    return signature;
}

} // namespace calibrant
