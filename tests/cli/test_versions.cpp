#include "files/small_files.h"
#include "signing/export.h"
#include "support/json.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/signing.h"

using namespace calibrant;
using namespace calibrant::test;

class VersionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anApproverSeesAllThatChangedSinceTheySigned() {
        const std::string folder = scratchPath("");
        writeThreeVersions(folder);
        const Run run = cli({"approve", folder + "v3.json", "--key", folder + "controller.key", "--expect",
                             UntrustedContract::load(folder + "v3.json").id});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(
            run.out, "Since version 1, the last that you signed: Cost of manual-review if there is no event: 12 → 45");
    }

    void aContractThatNoOneSignedIsNotBuiltOn() {
        const std::string folder = scratchPath("");
        writeThreeVersions(folder);
        const Envelope second = Envelope::parse(readSmallFile(folder + "v2.json"));
        const std::string bare = writeScratch(Envelope(second.payload()).text(), "bare.json");
        // Version 2's terms under version 1's signatures.
        Json forged = parseJson(readSmallFile(folder + "v1.json"));
        forged["payload"] = parseJson(second.text())["payload"];
        const std::string edited = writeScratch(forged.dump(), "edited.json");
        const std::string study = folder + "study.json";
        overwrite(study, studyText({{writeScratch(csvOf(labCohort())), {}}, signableTerms()}, study));
        const auto superseding = [&](const std::string& earlier) {
            return cli({"export", study, "--key", folder + "owner.key", "-o", scratchPath("next.json"), "--supersedes",
                        earlier});
        };
        for (const Run& run : {cli({"diff", folder + "v1.json", bare}), superseding(bare)}) {
            QCOMPARE(run.status, 1);
            VERIFY_CONTAINS(run.err, "bare.json has no signature");
        }
        for (const Run& run :
             {cli({"diff", folder + "v1.json", edited, "--trust", folder + "owner.pub"}), superseding(edited)}) {
            QCOMPARE(run.status, 1);
            VERIFY_CONTAINS(run.err, "changed after it was signed");
        }
        VERIFY_CONTAINS(cli({"diff", folder + "v1.json", edited}).err, "were not checked");
        QCOMPARE(cli({"diff", folder + "v1.json", folder + "v2.json", "--trust", folder + "owner.pub"}).err, "");
        QCOMPARE(superseding(folder + "v3.json").status, 0);
    }

    void aStudySaysThatItsFileHasChanged() {
        const std::string cohort = writeScratch(csvOf(labCohort()));
        const std::string path = scratchPath("study.json");
        QCOMPARE(cli({"init", cohort, "-o", path}).status, 0);
        Study study = loadStudy(path);
        study.terms = signableTerms();
        overwrite(path, studyText(study, path));
        QCOMPARE(cli({"report", path}).err, "");

        overwrite(cohort, csvOf(labCohort() + labCohort()));
        const Run report = cli({"report", path, "--json"});
        VERIFY_CONTAINS(report.err, "It had 900 rows with 450 events, and now has 1,800 rows with 900 events.");
        QCOMPARE(report.json()["source"]["changed_since_saved"], true);
        const Words exporting{
            "export", path, "--key", writeScratch(keyOf("owner").pem({}).view()), "-o", scratchPath("v1.json")};
        QCOMPARE(cli(exporting).status, 1);
        study.savedOn.reset();
        overwrite(path, studyText(study, path));
        QCOMPARE(cli(exporting).status, 0);
    }

    void theReportNamesWhatItRead() {
        const Words words{"report",
                          writeScratch("email,risk,paid,split\na@x.org,10,No,test\nb@x.org,80,Yes,test\nc@x.org,50,Yes,"
                                       "test\nd@x.org,5,No,train\n",
                                       "loans.csv"),
                          "--label",
                          "paid",
                          "--scale",
                          "percent",
                          "--where",
                          "split=test",
                          "--where",
                          "email!=c@x.org"};
        VERIFY_CONTAINS(cli(words).out,
                        "Read from loans.csv. Scores from \"risk\", as percentages. Outcomes from \"paid\", where "
                        "\"Yes\" is the event and \"No\" is not. Only rows where split=test and email != (withheld).");
        Words asJson = words;
        asJson.emplace_back("--json");
        const Json source = cli(asJson).json()["source"];
        QCOMPARE(Json::array({source["file"], source["score"], source["label"], source["positive"], source["scale"],
                              source["where"][0]}),
                 Json::array({"loans.csv", "risk", "paid", "Yes", "percent", "split=test"}));
    }
};

REGISTER_TEST(VersionsTest, QCoreApplication)
#include "test_versions.moc"
