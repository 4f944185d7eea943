#include "files/small_files.h"
#include "support/fixtures.h"
#include "support/program.h"
#include "support/registry.h"

#include <nlohmann/json.hpp>

using namespace calibrant;
using namespace calibrant::test;

class ReadingOptionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void weightNoneAnswersTheQuestionAndIsNotStored() {
        const std::string cohort = writeScratch("score,label,sample_weight\n0.1,1,1\n0.1,0,9\n0.5,1,1\n0.5,0,1\n");
        VERIFY_CONTAINS(cli({"report", cohort, "--score", "score", "--label", "label"}).err, "--weight none");
        const std::string study = scratchPath("unweighted.study.json");
        QCOMPARE(cli({"init", cohort, "--weight", "none", "-o", study}).status, 0);
        QVERIFY(parseJson(readSmallFile(study))["cohort"]["weight"].is_null());
        COMPARE_NEAR(cli({"report", study, "--json"}).json()["metrics"]["brier"].get<double>(), 0.33, 1e-12);
        QCOMPARE(cli({"sql", "--table", "t", "--dialect", "postgres", "--weight", "none"}).out,
                 cli({"sql", "--table", "t", "--dialect", "postgres"}).out);
    }

    void reverseIsAppliedAndStored() {
        const std::string study = scratchPath("reversed.study.json");
        QCOMPARE(cli({"init", "-o", study, writeScratch("score,label\n0.9,0\n0.3,1\n"), "--reverse"}).status, 0);
        COMPARE_NEAR(cli({"report", study, "--json"}).json()["metrics"]["brier"].get<double>(), 0.05, 1e-12);
    }

    void skippingOnRequestStatesItsDanger() {
        const Run run = cli({"report", "-", "--skip-invalid", "--json"}, "score,label\n0.5,0\n20,0\n70,1\n");
        QCOMPARE(run.json()["rows"], 1);
        VERIFY_CONTAINS(run.err, "false picture");
        VERIFY_CONTAINS(run.err, "--scale percent");
    }

    void groupsInDoubtAreRefusedByOptionAndStatedByStudy() {
        Study study{{writeScratch("score,label,region\n0.2,0,north\n0.4,1,NORTH\n"), {}}, {}};
        QCOMPARE(cli({"report", study.cohort.path, "--by", "region"}).status, 2);
        study.cohort.settings.by = "region";
        const std::string path = scratchPath("regions.study.json");
        createFile(path, studyText(study, path));
        const Run run = cli({"report", path});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.err, "\"north\" and \"NORTH\"");
    }
};

REGISTER_TEST(ReadingOptionsTest, QCoreApplication)
#include "test_reading_options.moc"
