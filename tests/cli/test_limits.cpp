#include "support/fixtures.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/workbook_writer.h"

using namespace calibrant;
using namespace calibrant::test;

class LimitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void inputPastALimitIsRefusedUnderAMemoryCap_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto add = [](const std::string& bytes, const char* message) {
            QTest::newRow(message) << QByteArray::fromStdString(bytes) << message;
        };
        // Four gigabytes once unpacked.
        const auto endless = [](const std::string& start, const QByteArray& filling) {
            return gzipOf(start) +
                   QByteArray::fromStdString(gzipOf(filling.repeated((1 << 20) / filling.size()).toStdString()))
                       .repeated(4096)
                       .toStdString();
        };
        add(endless("score,label,g\n", "x"), "longer than the limit of 16 MiB");
        add(endless("score,label,g\n0.5,1,\"", "open\n"), "never closed");
        add(endless("score,label,g\n", "       \n"), "unpacks to over");
        add("score,label" + QByteArray(",c").repeated(3'000'000).toStdString() + '\n', "20,000 columns");
        std::string groups = "score,label,g\n";
        for (int i = 0; i <= 10'000; ++i) {
            groups += "0.5,1," + std::to_string(i) + '\n';
        }
        add(groups, "10,000 groups");
        add("{\"terms\": " + std::string(1'000'000, '['), "32 levels");
        add(endless("{\"terms\": ", " "), "over 16 MiB");
        add(workbookOf({{"Data", QByteArray("<a>").repeated(1'000'000).toStdString()}}), "damaged");
        add(workbookOf(
                {{"Data",
                  "<a>" + QByteArray("<row><c t='s'><v>0</v></c></row>").repeated(100'000).toStdString() + "</a>"}},
                "<sst><si><t>" + std::string(1'000'000, 'x') + "</t></si></sst>"),
            "200 times its size");
    }

    void inputPastALimitIsRefusedUnderAMemoryCap() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("A sanitizer cannot run under a memory cap.");
#endif
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, message);
        const Run run = runProgram("sh", {"-c", "ulimit -d 1000000 && exec \"$0\" report \"$1\" --by g",
                                          cliPath().toStdString(), writeScratch(bytes.toStdString())});
        VERIFY_CONTAINS(run.err, message);
        QCOMPARE(run.status, 2);
    }
};

REGISTER_TEST(LimitsTest, QCoreApplication)
#include "test_limits.moc"
