// bench_serving FOLDER: times one decision through the library, and leaves a serving kit in FOLDER for timing `decide`.

#include "calibrant/serving.h"
#include "signing/contract_files.h"
#include "support/signing.h"

#include <QElapsedTimer>

#include <cstdio>

using namespace calibrant;
using namespace calibrant::test;

int main(int argc, char** argv) try {
    Terms terms = withBins(signableTerms(), "auto");
    terms.auditShare = 0.05;
    const Cases cases = simulate({.rows = 200'000});
    const Evidence plain = evidenceOf(cases);
    Progress progress;
    for (const Evidence& evidence : {plain, measure(plain.source, CalibratorPlan{}, progress)}) {
        const Contract contract = contractOn(evidence, terms);
        const auto policy =
            serving::Policy::verify(textOf(contract), keyOf("owner").publicKey().pem(), scopeFileText(contract));
        QElapsedTimer timer;
        timer.start();
        const auto held =
            std::ranges::count_if(cases, [&](const Case& each) { return policy.decide(each.score).isHeld(); });
        std::printf("%-58s %9.0f ns (%td held)\n", evidence.calibrator ? "One decision, through Platt" : "One decision",
                    static_cast<double>(timer.nsecsElapsed()) / 200'000, held);
    }
    if (argc > 1) {
        Trust trust;
        trust.policies[terms.policyName].roles["threshold"].signers = {
            trust.addSigner("owner", keyOf("owner").publicKey())};
        writeServingKit(argv[1], textOf(contractOn(plain, terms)), trust, now());
    }
    return 0;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
