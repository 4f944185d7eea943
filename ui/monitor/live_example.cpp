#include "monitor/live_example.h"

#include "base/format.h"
#include "cohort/repeats.h"
#include "contract/decision_records.h"
#include "document/examples.h"
#include "document/study_document.h"
#include "files/small_files.h"
#include "signing/export.h"
#include "study/cost_edits.h"

#include <QFileInfo>

#include <random>

namespace calibrant {

LiveExample writeLiveExample(Progress& progress) {
    constexpr int days = 80;
    constexpr int casesADay = 1'000;
    const Instant start = plusDays(now(), -days);
    Study study = exampleStudy(Example::Lab);
    Terms& terms = study.terms;
    terms.policyName = "synthetic-live-review";
    terms.scope.window = {dayOf(plusDays(start, -130)), dayOf(plusDays(start, -40))};
    terms.attest = {"held-out", "representative", "window"};
    terms.heldBins = {0};
    setCost(terms, 0, &Price::ifEvent, 24);
    terms.rule = {};
    terms.auditShare = 0.2;
    const PrivateKey key = PrivateKey::generate();
    Envelope envelope(draftContract(*loadEvidence(study, progress), terms, {}, start).contract.payload());
    envelope.sign(key);

    const std::string stem = QFileInfo(QString::fromStdString(study.cohort.path)).path().toStdString() + "/synthetic-";
    LiveExample example{
        stem + "contract.json", {{stem + "decisions.csv"}, {stem + "outcomes.csv"}}, Trust::ofKey(key.publicKey())};
    const Verification verification = verify(envelope.text(), example.trust, start);
    const Server server(verification, scopeFileText(verification.contract().value()));
    const RecordWriter writer(verification, RecordFormat::Csv);
    std::string decisions = writer.header();
    std::string outcomes = "id,label\n";
    std::mt19937_64 random(2027);
    const auto uniform = [&] { return unitInterval(random()); };
    for (int day = 0; day < days; ++day) {
        progress.report("Making the example", static_cast<double>(day) / days);
        const Instant time = plusDays(start, day);
        const double drift = std::max(0, day - 15) / 35.0;
        for (int i = 0; i < casesADay; ++i) {
            const std::string id = 'c' + std::to_string(day * casesADay + i);
            const double score = std::round(100 * (0.09 + 0.82 * std::pow(uniform(), 1 + 0.2 * drift))) / 100;
            const Record record(server, {id, score}, false, server.decide({id, score}, time));
            writer.append(decisions, record, toText(time));
            const bool isEvent = uniform() < expit(logit(score) + 0.9 * drift);
            if (record.isAudited || record.decision.action == 1) {
                outcomes += id + (isEvent ? ",1\n" : ",0\n");
            }
        }
    }
    replaceFile(example.contract, envelope.text(), Content::Contract);
    replaceFile(example.files.decisions.path, decisions, Content::Decisions);
    replaceFile(example.files.outcomes.path, outcomes);
    return example;
}

} // namespace calibrant
