#pragma once

#include "contract/keys.h"

#include <vector>

namespace calibrant {

inline constexpr std::size_t kMaxSignatures = 100;

/// A DSSE envelope: bytes and their signatures. It knows nothing of what the bytes say.
class Envelope {
public:
    struct Signature {
        /// Only a hint, which anyone can write.
        std::string keyId;
        std::string bytes;
    };

    explicit Envelope(std::string payload) : payload_(std::move(payload)) {}
    static Envelope parse(std::string_view text);

    [[nodiscard]] std::string text() const;
    [[nodiscard]] const std::string& payload() const { return payload_; }
    [[nodiscard]] const std::vector<Signature>& signatures() const { return signatures_; }

    /// The hash of the payload, so further signatures leave it as it is.
    [[nodiscard]] std::string contractId() const;

    void sign(const PrivateKey& key);
    [[nodiscard]] bool isSignedBy(const PublicKey& key) const;

private:
    [[nodiscard]] std::string signedBytes() const;

    std::string payload_;
    std::vector<Signature> signatures_;
};

} // namespace calibrant
