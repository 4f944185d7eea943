#include "signing/sealed_filters.h"

#include "base/digest.h"
#include "cohort/read_cohort.h"
#include "cohort/repeats.h"
#include "policy/private_filters.h"

#include <bit>
#include <openssl/evp.h>

namespace calibrant {
namespace {

constexpr std::size_t kTagBytes = 16;
/// So that a value's length does not show.
constexpr std::size_t kPaddedBytes = 64;

/// The same in any format and order of rows, since the rows' hashes are added up.
template <typename IsLeftOut>
std::string keyOfRows(CohortSource source, const IsLeftOut& isLeftOut, Progress& progress) {
    std::erase_if(source.settings.where, isLeftOut);
    source.settings.onePerEntity = false;
    const Cohort cohort = readCohort(source, progress);
    std::array<std::uint64_t, 4> sums{};
    for (const RowChunk& chunk : cohort.chunks) {
        progress.throwIfCancelled();
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const std::uint64_t seed = std::bit_cast<std::uint64_t>(chunk.scores[row]) * 2 + chunk.outcomes[row];
            for (std::size_t i = 0; i < sums.size(); ++i) {
                sums.at(i) += static_cast<std::uint64_t>(chunk.count(row)) *
                              stableHash(chunk.ids.size() > 0 ? chunk.ids[row] : "",
                                         stableHash({reinterpret_cast<const char*>(&seed), sizeof seed}, i));
            }
        }
    }
    return sha256("calibrant/sealed-filter/1\n" + std::string(reinterpret_cast<const char*>(sums.data()), sizeof sums));
}

/// AES-128-SIV (RFC 5297), which needs no nonce, so one study always gives one contract. The tag comes first.
std::optional<std::string> throughCipher(const std::string& key, std::string text, bool encrypts) {
    const std::unique_ptr<EVP_CIPHER, void (*)(EVP_CIPHER*)> cipher(EVP_CIPHER_fetch(nullptr, "AES-128-SIV", nullptr),
                                                                    EVP_CIPHER_free);
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    std::string tag = encrypts ? std::string(kTagBytes, '\0') : text.substr(0, kTagBytes);
    text.erase(0, encrypts ? 0 : kTagBytes);
    std::string result(text.size(), '\0');
    int length = 0;
    const auto control = [&](int command) {
        return EVP_CIPHER_CTX_ctrl(context.get(), command, static_cast<int>(tag.size()), tag.data()) == 1;
    };
    const bool succeeded =
        cipher && context && !text.empty() &&
        EVP_CipherInit_ex2(context.get(), cipher.get(), bytesOf(key), nullptr, encrypts ? 1 : 0, nullptr) == 1 &&
        (encrypts || control(EVP_CTRL_AEAD_SET_TAG)) &&
        EVP_CipherUpdate(context.get(), writableBytesOf(result), &length, bytesOf(text),
                         static_cast<int>(text.size())) == 1 &&
        EVP_CipherFinal_ex(context.get(), writableBytesOf(result), &length) == 1 &&
        (!encrypts || control(EVP_CTRL_AEAD_GET_TAG));
    return succeeded ? std::optional((encrypts ? tag : "") + result) : std::nullopt;
}

} // namespace

std::vector<std::string> sealedFiltersOf(const CohortSource& source, Progress& progress) {
    const auto isPrivate = [&](const std::string& filter) { return isPrivateFilter(filter, source.settings); };
    std::vector<std::string> filters = source.settings.where;
    const std::string key = std::ranges::any_of(filters, isPrivate) ? keyOfRows(source, isPrivate, progress) : "";
    for (std::string& filter : filters) {
        if (isPrivate(filter)) {
            const auto sealed =
                throughCipher(key, filter + std::string(kPaddedBytes - filter.size() % kPaddedBytes, ' '), true);
            require(sealed.has_value(),
                    "OpenSSL could not encrypt a filter that names a case. Remove those rows from the file instead.");
            filter = withValueWithheld(filter, toBase64(*sealed));
        }
    }
    return filters;
}

std::vector<std::string> unsealedFiltersOf(const CohortSource& source, Progress& progress) {
    const auto isSealed = [](const std::string& filter) { return sealedPartOf(filter).has_value(); };
    const std::string key =
        std::ranges::any_of(source.settings.where, isSealed) ? keyOfRows(source, isSealed, progress) : "";
    std::vector<std::string> filters;
    for (const std::string& filter : source.settings.where) {
        if (!isSealed(filter)) {
            filters.push_back(filter);
        } else if (const auto opened = throughCipher(key, fromBase64(*sealedPartOf(filter)).value_or(""), false)) {
            filters.emplace_back(trimmed(*opened));
        }
    }
    return filters;
}

} // namespace calibrant
