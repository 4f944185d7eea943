#include "support/fixtures.h"
#include "support/registry.h"
#include "support/table_cells.h"
#include "support/workbook_writer.h"
#include "table/parts.h"

#include <filesystem>
#include <fstream>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string folderWith(const std::map<std::string, std::string>& files) {
    const std::filesystem::path folder = scratchPath("table");
    for (const auto& [name, bytes] : files) {
        create_directories((folder / name).parent_path());
        std::ofstream(folder / name) << bytes;
    }
    return folder;
}

/// The parts a, b and "c d", and these commits by their versions.
std::string deltaTableWith(const std::map<char, std::string>& commits) {
    std::map<std::string, std::string> files{{"a", "PAR1"}, {"b", "PAR1"}, {"c d", "PAR1"}};
    for (const auto& [version, actions] : commits) {
        files["_delta_log/" + std::string(19, '0') + version + ".json"] = actions;
    }
    return folderWith(files);
}

std::string deltaAdd(const std::string& path, const std::string& more = "") {
    return "{\"add\":{\"partitionValues\":{\"k\":\"v\"},\"path\":\"" + path + '"' + more + "}}\n";
}

std::string deltaRemove(const std::string& path) {
    return "{\"remove\":{\"path\":\"" + path + "\"}}\n";
}

} // namespace

class SavedFoldersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void foldersOfTextGiveTheirKeysAsColumns() {
        std::string many = "id,score\r\n";
        for (int i = 0; i < 30'000; ++i) {
            many += "a,0.5\r\n";
        }
        const TableCells cells = cellsOf(
            {folderWith({{"year=2026/region=north/data_0.csv", many},
                         {"year=2026/region=south%20east/part-0.csv", "id,score\n\"b\nb\",0.25"},
                         {"year=2026/region=west/part-0.csv", "id,score\n"},
                         {"year=2027/region=__HIVE_DEFAULT_PARTITION__/part-0.csv.gz", gzipOf("id,score\nc,1\n")}})});
        QCOMPARE(cells.header, "id|score|region|year");
        QCOMPARE(std::ranges::count(cells.rows, "a|0.5|north|2026"), 30'000);
        QCOMPARE(cells.rows.at(30'000), "b\nb|0.25|south east|2026");
        QCOMPARE(cells.rows.at(30'001), "c|1||2027");
    }

    void aCopyOfAPartIsRefusedByName() {
        for (const char* copy : {"k=a/data.csv.bak", "k=a/data.csv~", "k=a/data.csv.gz", "k=a/data - Copy.csv",
                                 "k=a/data(1).csv", "k=b/data.csv.tmp"}) {
            VERIFY_CONTAINS(errorOf([&] { partsIn(folderWith({{"k=a/data.csv", "x\n1\n"}, {copy, "x\n1\n"}})); }),
                            copy);
        }
        QCOMPARE(partsIn(folderWith({{"k=a/0_0", "x\n1\n"}, {"k=a/0_0_copy_1", "x\n2\n"}})).names.size(), 2U);
    }

    void soDoFoldersOfJsonLines() {
        QCOMPARE(cellsOf({folderWith({{"k=a/part-0.json", R"({"x":1})"}, {"k=b/part-0.json", R"({"y":2})"}})}).text(),
                 "x|y|k\n1||a\n|2|b");
    }

    void aDeltaLogIsReplayed() {
        const std::string vector = R"(,"deletionVector":{"cardinality":1})";
        const Parts parts =
            partsIn(deltaTableWith({{'0', deltaAdd("a", vector) + deltaAdd("b")},
                                    {'1', deltaAdd("a") + deltaRemove("a") + deltaRemove("b") + deltaAdd("c%20d")}}));
        QCOMPARE(join(parts.names), "a, c d");
        QCOMPARE(parts.partitions.at(1).at("k"), "v");
    }

    void whatADeltaLogAsksAndCannotBeDoneIsNamed() {
        const auto errorWith = [](const std::map<char, std::string>& commits) {
            const QString error = errorOf([&] { partsIn(deltaTableWith(commits)); });
            return error.contains("Delta Lake") && error.contains("Export its rows") ? error : "";
        };
        VERIFY_CONTAINS(errorWith({{'1', deltaAdd("a")}}), "checkpoints");
        VERIFY_CONTAINS(errorWith({{'0', deltaAdd("a")}, {'2', deltaAdd("b")}}), "checkpoints");
        VERIFY_CONTAINS(errorWith({{'0', deltaAdd("a", R"(,"deletionVector":{})")}}), "deletion vectors");
        VERIFY_CONTAINS(errorWith({{'0', R"({"metaData":{"configuration":{"delta.columnMapping.mode":"name"}}})"}}),
                        "column mapping");
        VERIFY_CONTAINS(
            errorWith({{'0', R"({"protocol":{"minReaderVersion":3,"readerFeatures":["catalogManaged"]}})"}}),
            "catalogManaged");
        for (const char* path : {"gone", "../table/a", "s3://bucket/a"}) {
            VERIFY_CONTAINS(errorWith({{'0', deltaAdd(path)}}), "not in the folder");
        }
    }

    void aManagedTableIsNamedFromAboveAndWithin() {
        for (const auto& [marker, name] : std::map<std::string, QString>{{"t/metadata/v1.metadata.json", "Iceberg"},
                                                                         {"t/.hoodie/hoodie.properties", "Hudi"},
                                                                         {"t/_delta_log/x", "Delta Lake"}}) {
            const std::string folder = folderWith({{marker, ""}, {"t/data/k=v/a.parquet", "PAR1"}});
            for (const char* place : {"", "/t", "/t/data", "/t/data/k=v/"}) {
                VERIFY_CONTAINS(errorOf([&] { partsIn(folder + place); }), name);
            }
        }
    }
};

REGISTER_TEST(SavedFoldersTest, QCoreApplication)
#include "test_saved_folders.moc"
