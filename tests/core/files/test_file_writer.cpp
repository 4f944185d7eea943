#include "files/file_writer.h"
#include "files/small_files.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>
#include <csignal>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace calibrant;
using namespace calibrant::test;

class OutputTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;
    mode_t mask_ = 0;

    [[nodiscard]] std::string at(const char* name) const { return folder_->filePath(name).toStdString(); }
    [[nodiscard]] QStringList listing() const { return QDir(folder_->path()).entryList(QDir::Files | QDir::Hidden); }
    static int modeOf(const std::string& path) {
        struct stat status{};
        stat(path.c_str(), &status);
        return static_cast<int>(status.st_mode & 0777);
    }
    static QString refusalOf(const Output& output, std::string_view contents = "new\n") {
        try {
            writeFile(output, contents);
        } catch (const InputError& error) {
            return error.what();
        }
        return {};
    }

private Q_SLOTS:
    void init() {
        folder_.emplace();
        mask_ = umask(022);
    }
    void cleanup() const { umask(mask_); }

    void recordsAreReplacedOnlyByTheirOwnKind_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("noun");
        QTest::newRow("contract") << "plain.contract.json" << "a signed contract";
        QTest::newRow("private key") << "sample-private.pem" << "a private key";
        QTest::newRow("public key") << "sample.pub" << "a public key";
        QTest::newRow("trust") << "trust.json" << "a trust file";
        QTest::newRow("log") << "decisions.jsonl" << "a log of decisions";
    }
    void recordsAreReplacedOnlyByTheirOwnKind() {
        QFETCH(QString, sample);
        QFETCH(QString, noun);
        const std::string text = readSmallFile(sourcePath("tests/data/formats/1/" + sample.toStdString()));
        createFile(at("kept"), text);
        for (const Content content : {Content::Other, Content::Table, Content::Study}) {
            QVERIFY(refusalOf({at("kept"), content, IfExists::Replace}).contains(noun));
        }
        QCOMPARE(readSmallFile(at("kept")), text);
    }

    void anInputIsKeptUnderAnyOfItsNames() {
        createFile(at("cohort.csv"), "score,label\n");
        QCOMPARE(symlink(at("cohort.csv").c_str(), at("soft.csv").c_str()), 0);
        QCOMPARE(link(at("cohort.csv").c_str(), at("hard.csv").c_str()), 0);
        {
            const FilesInUse open({at("cohort.csv")});
            for (const char* name : {"cohort.csv", "./cohort.csv", "soft.csv", "hard.csv"}) {
                QVERIFY(refusalOf({at(name), Content::Study, IfExists::Replace}).contains("one of the inputs"));
            }
        }
        QCOMPARE(readSmallFile(at("cohort.csv")), "score,label\n");
        QCOMPARE(refusalOf({at("cohort.csv"), Content::Table, IfExists::Replace}), "");
    }

    void aFolderOfPartsGainsNoTable() {
        QVERIFY(QDir(folder_->path()).mkpath("parts/day=1"));
        QVERIFY(
            !refusalOf({at("parts/day=1/part-9.csv"), Content::Table, IfExists::Replace, {at("parts/")}}).isEmpty());
        QCOMPARE(refusalOf({at("parts.csv"), Content::Table, IfExists::Replace, {at("parts")}}), "");
    }

    void rowsAreAsPrivateAsTheirSource() {
        QVERIFY(QDir(folder_->path()).mkdir("vault"));
        createFile(at("vault/cohort.csv"), "rows\n");
        const auto modeFrom = [&](int file, int folder) {
            chmod(at("vault/cohort.csv").c_str(), file);
            chmod(at("vault").c_str(), folder);
            unlink(at("rows.csv").c_str());
            writeFile({at("rows.csv"), Content::Table, IfExists::Replace, {at("vault/cohort.csv")}}, "rows\n");
            return modeOf(at("rows.csv"));
        };
        QCOMPARE(modeFrom(0644, 0755), 0644);
        QCOMPARE(modeFrom(0640, 0755), 0640);
        QCOMPARE(modeFrom(0600, 0755), 0600);
        QCOMPARE(modeFrom(0644, 0700), 0600);
        createFile(at("draft.json"), "{}", Content::Draft);
        QCOMPARE(modeOf(at("draft.json")), 0600);
    }

    void anUnfinishedWriteLeavesNothing() {
        createFile(at("log.csv"), "old\n");
        for (const IfExists ifExists : {IfExists::Replace, IfExists::Append}) {
            FileWriter({at("log.csv"), Content::Decisions, ifExists}).write("new\n");
            QCOMPARE(readSmallFile(at("log.csv")), "old\n");
        }
        FileWriter({at("other.csv")}).write("new\n");
        QCOMPARE(listing(), QStringList{"log.csv"});
        writeFile({at("log.csv"), Content::Decisions, IfExists::Append}, "new\n");
        QCOMPARE(readSmallFile(at("log.csv")), "old\nnew\n");
    }

    void aLackOfRoomIsNamed() {
        createFile(at("old.txt"), "old\n");
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit small{100, before.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        const QStringList messages{refusalOf({at("new.txt")}, std::string(500, 'x')),
                                   refusalOf({at("old.txt"), Content::Other, IfExists::Replace}, std::string(500, 'x')),
                                   refusalOf({"/dev/full", Content::Decisions})};
        setrlimit(RLIMIT_FSIZE, &before);
        std::ignore = std::signal(SIGXFSZ, handler);
        QCOMPARE(messages.filter("Make room").size(), 3);
        QVERIFY(messages[2].contains("No space left"));
        QCOMPARE(listing(), QStringList{"old.txt"});
        QCOMPARE(readSmallFile(at("old.txt")), "old\n");
    }
};

REGISTER_TEST(OutputTest, QCoreApplication)
#include "test_file_writer.moc"
