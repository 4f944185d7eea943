#include "support/fixtures.h"
#include "support/registry.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// A folder may use only those before it.
const QStringList kLayers{"core/base",      "core/policy",  "core/contract", "core/parallel", "core/table",
                          "core/files",     "core/cohort",  "core/stats",    "core/sql",      "core/study",
                          "core/insight",   "core/signing", "core/batch",    "core/monitor",  "ui/document",
                          "ui/plots",       "ui/widgets",   "ui/views",      "ui/sidebar",    "ui/import",
                          "ui/calibration", "ui/contract",  "ui/costs",      "ui/monitor",    "ui/shell"};

/// Each file's text, by its path from the project's root.
using Sources = std::map<QString, QString>;

Sources sourcesIn(const QStringList& folders) {
    const QDir root(QString::fromStdString(sourcePath("")));
    Sources sources;
    for (const QString& folder : folders) {
        for (QDirIterator files(root.filePath(folder), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            sources[root.relativeFilePath(file.fileName())] = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
        }
    }
    return sources;
}

QStringList layerFaultsOf(const Sources& sources) {
    static const QRegularExpression includes("#include [<\"]([^>\"]+)");
    QStringList faults;
    for (const auto& [path, text] : sources) {
        const QString folder = path.section('/', 0, 1);
        const qsizetype layer = kLayers.indexOf(folder);
        if (layer < 0) {
            faults << path + " is in no known folder";
            continue;
        }
        for (const QRegularExpressionMatch& match : includes.globalMatch(text)) {
            const QString header = match.captured(1);
            const QString used = (sources.contains("ui/" + header) ? "ui/" : "core/") + header;
            const bool isLater = sources.contains(used) && kLayers.indexOf(used.section('/', 0, 1)) > layer;
            const bool isQtInServing = header.startsWith('Q') && layer <= kLayers.indexOf("core/contract");
            const bool isAnotherPage = header.endsWith("_page.h") && folder != "ui/shell" &&
                                       QFileInfo(header).baseName() != QFileInfo(path).baseName();
            if (isLater || isQtInServing || isAnotherPage || (header == "qcustomplot.h" && folder != "ui/plots")) {
                faults << path + " includes " + header;
            }
        }
    }
    return faults;
}

/// Two types of one name break the one definition rule, and the compiler notices only if they meet in one batch. As
/// the sources are formatted, a type of a namespace starts its line.
QStringList typesNamedTwiceIn(const Sources& sources) {
    static const QRegularExpression definition(
        R"(^(?:(?:struct|class|union|enum(?: class)?) (\w+)(?: final)? [:{]|using (\w+) =))",
        QRegularExpression::MultilineOption);
    static const QRegularExpression space(R"(^namespace ([\w:]+) \{)", QRegularExpression::MultilineOption);
    std::map<QString, QStringList> homes;
    for (const auto& [path, text] : sources) {
        for (const QRegularExpressionMatch& match : definition.globalMatch(text)) {
            homes[space.match(text).captured(1) + "::" + match.captured(1) + match.captured(2)] << path;
        }
    }
    QStringList faults;
    for (const auto& [name, paths] : homes) {
        if (paths.size() > 1) {
            faults << name + " is in " + paths.join(" and ");
        }
    }
    return faults;
}

} // namespace

class StructureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFolderUsesOnlyThoseBeforeIt() {
        const Sources sources = sourcesIn({"core", "ui"});
        QVERIFY(sources.size() > 100);
        QCOMPARE(layerFaultsOf(sources).join('\n'), "");
        QCOMPARE(
            layerFaultsOf({{"core/base/a.h", "#include \"stats/b.h\""}, {"core/stats/b.h", ""}, {"core/misc/c.h", ""}}),
            (QStringList{"core/base/a.h includes stats/b.h", "core/misc/c.h is in no known folder"}));
    }

    void theTestsHaveTheSameFolders() {
        for (const auto& source : sourcesIn({"tests/core", "tests/ui"})) {
            const QString& path = source.first;
            QVERIFY2(kLayers.contains(path.section('/', 1, 2)) || path.endsWith("/test_structure.cpp"),
                     qPrintable(path));
        }
    }

    void noNameIsGivenToTwoTypes() {
        QCOMPARE(typesNamedTwiceIn(sourcesIn({"core", "ui", "app"})).join('\n'), "");
        QCOMPARE(typesNamedTwiceIn({{"a.h", "namespace n {\nenum class Place : int {"},
                                    {"b.cpp", "namespace n {\nusing Place = int;"},
                                    {"c.h", "namespace n {\nclass Place;"}}),
                 QStringList{"n::Place is in a.h and b.cpp"});
    }
};

REGISTER_TEST(StructureTest, QCoreApplication)
#include "test_structure.moc"
