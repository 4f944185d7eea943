#include "contract/contract.h"

#include "base/digest.h"
#include "policy/report_json.h"
#include "policy/signing_rules.h"
#include "policy/terms_json.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

constexpr const char* kStatementType = "https://in-toto.io/Statement/v1";
std::string predicateTypeOf(std::int64_t version) {
    return "urn:calibrant:contract:" + std::to_string(version);
}

Json reportJsonOf(const Contract& contract) {
    return identifiedReportJson(contract.report, contract.terms,
                                qualify(contract.report, contract.terms, contract.notBefore), contract.evidenceId,
                                contract.skipped);
}

/// The keys of the figures that a contract of version 1 worked out otherwise than today's does. They follow from
/// sums that are compared, or decide nothing.
std::set<std::string> outdatedFiguresOf(const Contract& contract) {
    std::set<std::string> keys;
    if (contract.terms.gates.version == 1 && !contract.settings.weight.empty()) {
        keys.insert({"interval", "status", "spiegelhalter_z", "spiegelhalter_p"});
    }
    if (contract.terms.gates.version == 1 && contract.terms.capacity) {
        keys.insert({"min_cost", "min_threshold", "min_thresholds", "min_ranges", "avoidable_cost", "worst_case"});
    }
    return keys;
}

void eraseEverywhere(Json& json, const std::set<std::string>& keys) {
    if (json.is_object()) {
        std::ranges::for_each(keys, [&](const std::string& key) { json.erase(key); });
    }
    if (json.is_structured()) {
        std::for_each(json.begin(), json.end(), [&](Json& part) { eraseEverywhere(part, keys); });
    }
}

/// Compares the keys that both have, so that a figure added in a later release leaves older contracts valid.
void requireAgreement(const Json& stored, const Json& derived, const std::string& path, double tolerance) {
    if (stored.is_object() && derived.is_object()) {
        for (const auto& member : derived.items()) {
            if (stored.contains(member.key()) && member.key() != "qualification") {
                requireAgreement(stored.at(member.key()), member.value(), path + '.' + member.key(), tolerance);
            }
        }
    } else if (stored.is_array() && derived.is_array() && stored.size() == derived.size()) {
        for (std::size_t i = 0; i < stored.size(); ++i) {
            requireAgreement(stored[i], derived[i], path + '[' + std::to_string(i) + ']', tolerance);
        }
    } else {
        const auto isNear = [tolerance](double a, double b) {
            return std::abs(a - b) <= tolerance * std::max({1.0, std::abs(a), std::abs(b)});
        };
        const bool areFigures =
            stored.is_number() && derived.is_number() && (stored.is_number_float() || derived.is_number_float());
        require(areFigures ? isNear(stored.get<double>(), derived.get<double>()) : stored == derived,
                path + " is " + printable(stored.dump().substr(0, 80)) + " in the contract, but comes out as " +
                    printable(derived.dump().substr(0, 80)) + ".");
    }
}

/// Whether the two could be the same rows, shared out in different ways.
bool weighAlike(const std::vector<Sums>& first, const std::vector<Sums>& second) {
    return std::ranges::all_of(
        std::array{&Sums::eventWeight, &Sums::nonEventWeight, &Sums::eventSquares, &Sums::nonEventSquares},
        [&](double Sums::* part) {
            const auto total = [part](const std::vector<Sums>& list) {
                double sum = 0;
                std::ranges::for_each(list,
                                      [&](const Sums& each) { sum += each.*part >= 0 ? each.*part : kUndefined; });
                return sum;
            };
            return std::abs(total(first) - total(second)) <= 1e-9 * total(second);
        });
}

void checkFigures(const Report& report, const ResolvedPolicy& terms) {
    const auto addsUp = [&](const auto& parts) {
        Sums total = report.held;
        for (const Sums& part : parts) {
            total += part;
        }
        return total.rows == report.all.rows && total.events == report.all.events;
    };
    std::vector<Sums> openBins;
    for (const Bin& bin : report.bins) {
        openBins.push_back(bin.status == BinStatus::Held ? Sums{} : bin.sums);
    }
    std::vector<Sums> bands;
    std::ranges::transform(report.bands, std::back_inserter(bands), &Bin::sums);
    require(terms.gates.version == 1 || terms.hasGroups() ||
                (weighAlike(report.cells, report.ranges) && weighAlike(report.costModelRanges, report.ranges)),
            "The report's weights do not add up.");
    require((terms.hasGroups() || addsUp(openBins)) && addsUp(bands) && addsUp(report.ranges),
            "The report's counts do not add up.");
    require(!std::isnan(report.metrics.brier.value), "The report does not fit the terms.");
    require(terms.rule.source != Source::Empirical || (terms.rule.thresholds == report.minimum.thresholds &&
                                                       terms.rule.tie == Tie::Upper && terms.numeric.tieTolerance == 0),
            "The thresholds are not those of the cohort minimum.");
    for (std::size_t i = 0; i < report.members.size(); ++i) {
        checkFigures(report.members[i], terms.members.at(i));
    }
}

void checkWhole(const Contract& contract) {
    const ResolvedPolicy& terms = contract.terms;
    require(contract.version == 1 ? contract.supersedes.empty() : contract.version > 1 && isId(contract.supersedes),
            "Version 1 supersedes nothing, and every later version names the one before it.");
    require(contract.notBefore < contract.expires &&
                contract.expires <= plusDays(contract.notBefore, maxValidDays(terms.rule.source)),
            "The contract lasts no time, or longer than its kind of threshold allows.");
    require(isId(contract.evidenceId) && isId("sha256:" + contract.cohortSha256), "A hash is malformed.");
    const auto missing = missingForSigning(terms, qualify(contract.report, terms, contract.notBefore));
    require(missing.empty(), "The terms could not have been signed. " + join(missing, " "));
    const auto& calibrator = contract.calibrator;
    const RowChecks& checks = contract.report.checks;
    require((contract.settings.scale == Scale::Raw) == (calibrator && calibrator->map.isRaw),
            "Raw scores need a calibrator for raw scores.");
    require(calibrator ? checks.calibratorId == calibrator->map.id() && checks.sharedWithFit == calibrator->sharedRows
                       : checks.calibratorId.empty(),
            "The report was made with another calibrator.");
    require(terms.gates.version == 1 || contract.report.slices, "The cohort was not searched for hidden slices.");
    checkFigures(contract.report, terms);
}

} // namespace

Json identifiedReportJson(const Report& report, const ResolvedTerms& resolved, const Qualification& qualification,
                          const std::string& evidenceId, double skipped) {
    Json json{{"format", "calibrant/report/1"},
              {"rows", nullptr},
              {"events", nullptr},
              {"skipped", figureJson(skipped)},
              {"evidence_id", evidenceId},
              {"report_id", reportId(evidenceId, resolved, report)}};
    json.update(reportJson(report, resolved, qualification));
    json["gate_inputs"] = gateInputsJson(report, resolved->gates);
    json["slice_inputs"] = sliceInputsJson(report);
    json["groups"] = Json::array();
    for (std::size_t i = 0; i < report.members.size(); ++i) {
        const ResolvedPolicy& member = resolved.policy()->members.at(i);
        Json entry{{"name", member.group}};
        entry.update(reportJson(report.members[i], member, {}));
        // The whole's verdict covers its members.
        entry.erase("qualification");

        json["groups"].push_back(std::move(entry));
    }
    return json;
}

std::string Contract::payload() const {
    const Json reportWithIds = reportJsonOf(*this);
    const Json subject{{"name", cohortName}, {"digest", {{"sha256", cohortSha256}}}};
    const Json predicate{{"version", version},
                         {"supersedes", supersedes.empty() ? Json() : Json(supersedes)},
                         {"not_before", toText(notBefore)},
                         {"expires", toText(expires)},
                         {"terms", termsJson(terms)},
                         {"cohort", cohortJson(cohortName, settings)},
                         {"calibrator", calibrator ? calibratorJson(*calibrator) : Json()},
                         {"report", reportWithIds},
                         {"report_id", reportWithIds.at("report_id")}};
    return canonicalJson({{"_type", kStatementType},
                          {"subject", Json::array({subject})},
                          {"predicateType", predicateTypeOf(terms.gates.version)},
                          {"predicate", predicate}});
}

void Contract::requireSameFigures(const Contract& rebuilt) const {
    Json figures = reportJsonOf(rebuilt);
    // The id hangs on last digits, and how many bad rows a file has is not evidence.
    std::set<std::string> ignored = outdatedFiguresOf(*this);
    ignored.insert({"report_id", "skipped"});
    eraseEverywhere(figures, ignored);
    requireAgreement(reportJsonOf(*this), figures, "report", 1e-9);
}

Contract Contract::parse(std::string_view payload) {
    const Json json = parseJson(payload);
    const JsonField statement(json, "");
    const std::string predicateType = statement.at("predicateType").text();
    const std::int64_t formatVersion = predicateType == predicateTypeOf(1) ? 1 : kContractVersion;
    require(statement.at("_type").text() == kStatementType && predicateType == predicateTypeOf(formatVersion),
            "This is not a Calibrant contract, or it is of a newer kind than this program knows.");
    const std::vector<JsonField> subjects = statement.at("subject").items();
    require(subjects.size() == 1, "A contract has one subject, the cohort file.");
    const JsonField predicate = statement.at("predicate");
    predicate.allowOnly(
        {"version", "supersedes", "not_before", "expires", "terms", "cohort", "calibrator", "report", "report_id"});

    Contract contract;
    contract.version = predicate.at("version").whole();
    contract.supersedes = predicate.textAt("supersedes");
    contract.notBefore = parseInstant(predicate.at("not_before").text(), "not_before");
    contract.expires = parseInstant(predicate.at("expires").text(), "expires");
    contract.terms = readResolvedPolicy(predicate.at("terms"), formatVersion);
    contract.cohortName = subjects[0].at("name").text();
    contract.cohortSha256 = subjects[0].at("digest").at("sha256").text();
    contract.settings = readImportSettings(predicate.at("cohort"));
    if (const auto calibrator = predicate.find("calibrator")) {
        contract.calibrator = readCalibrator(*calibrator);
    }
    const JsonField report = predicate.at("report");
    contract.evidenceId = report.at("evidence_id").text();
    contract.skipped = static_cast<double>(report.at("skipped").whole());
    contract.report = readReport(report, contract.terms);
    checkWhole(contract);

    const Json derived = reportJsonOf(contract);
    require(derived.at("report_id") == predicate.at("report_id").value(),
            "The report was made for other terms or figures: its id does not match.");
    requireAgreement(report.value(), derived, "report", kRelativeTolerance);
    return contract;
}

} // namespace calibrant
