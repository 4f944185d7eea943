#include "contract/envelope.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

constexpr std::string_view kPayloadType = "application/vnd.in-toto+json";

} // namespace

Envelope Envelope::parse(std::string_view text) {
    const Json json = parseJson(text);
    const JsonField root(json, "");
    if (root.at("payloadType").text() != kPayloadType) {
        root.at("payloadType").mustBe(std::string(kPayloadType));
    }
    auto payload = fromBase64(root.at("payload").text());
    if (!payload) {
        root.at("payload").mustBe("base64");
    }
    const std::vector<JsonField> signatures = root.at("signatures").items();
    if (signatures.size() > kMaxSignatures) {
        throw InputError("A contract has at most " + std::to_string(kMaxSignatures) + " signatures.");
    }
    Envelope envelope(std::move(*payload));
    for (const JsonField& signature : signatures) {
        // A malformed signature counts for nothing, and must not spoil the good ones.
        const auto textAt = [&entry = signature.value()](const char* key) {
            return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : std::string();
        };
        envelope.signatures_.push_back({textAt("keyid"), fromBase64(textAt("sig")).value_or("")});
    }
    return envelope;
}

std::string Envelope::text() const {
    Json signatures = Json::array();
    for (const Signature& signature : signatures_) {
        signatures.push_back({{"keyid", signature.keyId}, {"sig", toBase64(signature.bytes)}});
    }
    return prettyJson({{"payloadType", kPayloadType}, {"payload", toBase64(payload_)}, {"signatures", signatures}});
}

std::string Envelope::contractId() const {
    return idFromDigest(sha256(payload_));
}

std::string Envelope::signedBytes() const {
    return "DSSEv1 " + std::to_string(kPayloadType.size()) + ' ' + std::string(kPayloadType) + ' ' +
           std::to_string(payload_.size()) + ' ' + payload_;
}

void Envelope::sign(const PrivateKey& key) {
    if (signatures_.size() >= kMaxSignatures) {
        throw InputError("This contract already has as many signatures as one can.");
    }
    signatures_.push_back({key.publicKey().fingerprint(), key.sign(signedBytes())});
}

bool Envelope::isSignedBy(const PublicKey& key) const {
    const std::string message = signedBytes();
    return std::ranges::any_of(signatures_,
                               [&](const Signature& signature) { return key.verifies(message, signature.bytes); });
}

} // namespace calibrant
