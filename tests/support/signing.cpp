#include "support/signing.h"

#include "batch/decide.h"
#include "signing/export.h"

namespace calibrant::test {

const PrivateKey& keyOf(const std::string& name) {
    static std::map<std::string, PrivateKey> keys;
    return keys.contains(name) ? keys.at(name) : keys.emplace(name, PrivateKey::generate()).first->second;
}

Trust trustIn(const std::string& name) {
    return Trust::ofKey(keyOf(name).publicKey());
}

std::string signedBy(const std::vector<std::string>& names, const std::string& payload) {
    Envelope envelope(payload);
    std::ranges::for_each(names, [&](const std::string& name) { envelope.sign(keyOf(name)); });
    return envelope.text();
}

Contract contractOn(const Evidence& evidence, const Terms& terms) {
    // A minute ago, so that it has begun whenever a test reads the clock.
    return draftContract(evidence, terms, {}, {now().seconds - 60}).contract;
}

std::string textOf(const Contract& contract) {
    return signedBy({"owner"}, contract.payload());
}

Server serverOf(const Contract& contract) {
    return {verify(textOf(contract), trustIn("owner"), now()), scopeFileText(contract)};
}

void writeThreeVersions(const std::string& folder) {
    for (const std::string name : {"owner", "controller"}) {
        overwrite(folder + name + ".key", keyOf(name).pem({}).view());
        overwrite(folder + name + ".pub", keyOf(name).publicKey().pem());
    }
    const Evidence evidence = evidenceOf(labCohort());
    Terms terms = signableTerms();
    ExportOptions options;
    for (const int version : {1, 2, 3}) {
        terms.costs.value().actions[1].price.ifNoEvent = version == 1 ? 12 : 45;
        terms.notes = version == 3 ? "renewed" : "";
        const std::string payload = draftContract(evidence, terms, options, {now().seconds - 60}).contract.payload();
        const std::string text =
            version == 1 ? signedBy({"owner", "controller"}, payload) : signedBy({"owner"}, payload);
        overwrite(folder + 'v' + std::to_string(version) + ".json", text);
        options.previous = UntrustedContract::parse(text);
    }
}

std::string outcomeOf(const CaseDecision& decision) {
    return (decision.action ? decision.groupRule->costs.actions[*decision.action].name : "hold") +
           (decision.reason ? ' ' + kReasonNames(*decision.reason) : "");
}

std::string decisionsOn(const Server& server, std::string_view table, bool asCsv) {
    std::string records;
    Progress progress;
    decide(
        server, {.table = {writeScratch(table)}, .format = asCsv ? RecordFormat::Csv : RecordFormat::JsonLines},
        [&](std::string_view text) { records += text; }, progress);
    return records;
}

} // namespace calibrant::test
