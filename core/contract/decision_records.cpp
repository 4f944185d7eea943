#include "contract/decision_records.h"

#include "base/csv_writer.h"
#include "base/digest.h"
#include "base/format.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace calibrant {
namespace {

void appendNumber(std::string& out, double value) {
    std::array<char, 32> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

std::string_view nameOf(Reason reason) {
    return kReasonNames.spellings.at(static_cast<std::size_t>(reason));
}

Json identitiesOf(const std::optional<Contract>& contract) {
    Json json;
    for (const char* key : {"event", "cohort", "labels", "model", "calibrator"}) {
        json[key] = contract ? Json(contract->terms.scope.names.at(key)) : Json();
    }
    json["costs"] = contract ? Json(contract->terms.costs.version) : Json();
    json["policy"] = contract ? Json(contract->terms.policyName) : Json();
    json["version"] = contract ? Json(contract->version) : Json();
    return json;
}

std::string csvCell(std::string_view text) {
    std::string cell;
    appendCsvText(cell, text, ',');
    return cell;
}

} // namespace

Record::Record(const Server& server, const serving::Case& input, bool withGroup, const CaseDecision& decided)
    : scored(input), hasGroup(withGroup), scoreText(std::isfinite(input.score) ? format::exact(input.score) : ""),
      decision(decided), scoreDigest(server.scoreIds().digestOf(input, scoreText, withGroup)),
      isAudited(server.isAudited(scoreDigest)) {}

RecordWriter::RecordWriter(const Verification& verification, RecordFormat format) : format_(format) {
    const bool isCsv = format == RecordFormat::Csv;
    const auto& contract = verification.contract();
    std::string costColumns;
    for (const Action& action : contract ? contract->terms.costs.actions : std::vector<Action>()) {
        actions_.push_back(isCsv ? csvCell(action.name) : Json(action.name).dump());
        costColumns += csvCell("expected_cost_" + action.name) + ',';
    }
    const Json identities = identitiesOf(contract);
    if (!isCsv) {
        contractId_ = verification.contractId().empty() ? "null" : '"' + verification.contractId() + '"';
        identities_ = identities.dump();
        return;
    }
    contractId_ = verification.contractId();
    header_ = "id,group,action,reason,score,probability," + costColumns + "audit,score_id,contract_id,decided_at";
    for (const auto& identity : identities.items()) {
        const Json& value = identity.value();
        header_ += ',' + identity.key();
        identities_ +=
            ',' + (value.is_string() ? csvCell(value.get<std::string>()) : (value.is_null() ? "" : value.dump()));
    }
    header_ += '\n';
}

void RecordWriter::append(std::string& out, const Record& record, std::string_view time) const {
    format_ == RecordFormat::Csv ? appendCsv(out, record, time) : appendJson(out, record, time);
}

void RecordWriter::appendJson(std::string& out, const Record& record, std::string_view time) const {
    const CaseDecision& decision = record.decision;
    appendJsonString(out += R"({"id":)", record.scored.id);
    out += R"(,"group":)";
    record.hasGroup ? appendJsonString(out, record.scored.group) : void(out += "null");
    out.append(R"(,"action":)")
        .append(decision.action ? std::string_view(actions_[*decision.action]) : R"("hold")")
        .append(R"(,"reason":)");
    decision.reason ? appendJsonString(out, nameOf(*decision.reason)) : void(out += "null");
    out.append(R"(,"score":)")
        .append(record.scoreText.empty() ? std::string_view("null") : record.scoreText)
        .append(R"(,"probability":)");
    std::isnan(decision.probability) ? void(out += "null") : appendNumber(out, decision.probability);
    out += R"(,"expected_costs":)";
    for (std::size_t i = 0; decision.action && i < actions_.size(); ++i) {
        appendNumber((out += i == 0 ? '{' : ',').append(actions_[i]) += ':', decision.expectedCost(i));
    }
    out.append(decision.action ? "}" : "null").append(R"(,"audit":)").append(record.isAudited ? "true" : "false");
    appendHex(out += R"(,"score_id":"sha256:)", record.scoreDigest);
    out.append(R"(","contract_id":)")
        .append(contractId_)
        .append(R"(,"decided_at":")")
        .append(time)
        .append(R"(","identities":)")
        .append(identities_) += "}\n";
}

void RecordWriter::appendCsv(std::string& out, const Record& record, std::string_view time) const {
    const CaseDecision& decision = record.decision;
    appendCsvText(out, record.scored.id, ',');
    appendCsvText(out += ',', record.scored.group, ',');
    (out += ',').append(decision.action ? std::string_view(actions_[*decision.action]) : "hold") += ',';
    (out.append(decision.reason ? nameOf(*decision.reason) : "") += ',').append(record.scoreText) += ',';
    if (!std::isnan(decision.probability)) {
        appendNumber(out, decision.probability);
    }
    for (std::size_t i = 0; i < actions_.size(); ++i) {
        out += ',';
        if (decision.action) {
            appendNumber(out, decision.expectedCost(i));
        }
    }
    appendHex(out += record.isAudited ? ",true,sha256:" : ",false,sha256:", record.scoreDigest);
    ((out += ',').append(contractId_) += ',').append(time).append(identities_) += '\n';
}

} // namespace calibrant
