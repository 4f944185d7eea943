#include "support/fixtures.h"
#include "support/registry.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace calibrant;
using namespace calibrant::test;

class LayersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFolderUsesOnlyThoseAboveIt() {
        const QStringList layers{"core/base",     "core/policy", "core/contract", "core/table",
                                 "core/evidence", "core/study",  "ui/document",   "ui/plots",
                                 "ui/panels",     "ui/dialogs",  "ui/pages",      "ui/shell"};
        const QRegularExpression includes("#include [<\"]([^>\"]+)");
        QStringList faults;
        for (qsizetype layer = 0; layer < layers.size(); ++layer) {
            QDirIterator files(QString::fromStdString(sourcePath(layers[layer].toStdString())), QDir::Files,
                               QDirIterator::Subdirectories);
            QVERIFY(files.hasNext());
            while (files.hasNext()) {
                QFile file(files.next());
                QVERIFY(file.open(QIODevice::ReadOnly));
                for (const QRegularExpressionMatch& match : includes.globalMatch(QString::fromUtf8(file.readAll()))) {
                    const QString header = match.captured(1);
                    const QString folder = header.contains('/') ? header.section('/', 0, 0) : QString();
                    const bool isBelow =
                        std::max(layers.indexOf("core/" + folder), layers.indexOf("ui/" + folder)) > layer;
                    const bool isQtInServing = header.startsWith('Q') && layer <= layers.indexOf("core/contract");

                    const bool isAnotherPage = folder == "pages" && layers[layer] == "ui/pages" &&
                                               QFileInfo(header).baseName() != QFileInfo(file).baseName();
                    if (isBelow || isQtInServing || isAnotherPage ||
                        (header == "qcustomplot.h" && layers[layer] != "ui/plots")) {
                        faults << file.fileName() + " includes " + header;
                    }
                }
            }
        }
        QCOMPARE(faults, QStringList());
    }
};

REGISTER_TEST(LayersTest, QCoreApplication)
#include "test_layers.moc"
