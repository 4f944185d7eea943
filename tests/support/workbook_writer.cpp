#include "support/workbook_writer.h"

#include "base/digest.h"

#include <zlib.h>

namespace calibrant::test {
namespace {

std::string littleEndian(std::size_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i) {
        text += static_cast<char>(value >> (8 * i));
    }
    return text;
}

/// Stored, not packed: only the fields that a reader needs are set.
std::string zipOf(const std::vector<NamedText>& files) {
    std::string contents;
    std::string directory;
    for (const auto& [name, text] : files) {
        const std::string header =
            littleEndian(20, 2) + std::string(8, '\0') + littleEndian(crc32_z(0, bytesOf(text), text.size()), 4) +
            littleEndian(text.size(), 4) + littleEndian(text.size(), 4) + littleEndian(name.size(), 4);
        directory +=
            "PK\1\2" + littleEndian(20, 2) + header + std::string(10, '\0') + littleEndian(contents.size(), 4) + name;
        contents += "PK\3\4" + header + name + text;
    }
    return contents + directory + "PK\5\6" + std::string(4, '\0') + littleEndian(files.size(), 2) +
           littleEndian(files.size(), 2) + littleEndian(directory.size(), 4) + littleEndian(contents.size(), 4) +
           littleEndian(0, 2);
}

std::string relation(const std::string& id, const std::string& kind, const std::string& target) {
    return "<Relationship Id='" + id + "' Type='relationships/" + kind + "' Target='" + target + "'/>";
}

} // namespace

std::string workbookOf(const std::vector<NamedText>& sheets, const std::string& strings, const std::string& styles,
                       const std::string& properties) {
    std::vector<NamedText> files{
        {"_rels/.rels",
         "<Relationships>" + relation("main", "officeDocument", "xl/workbook.xml") + "</Relationships>"}};
    std::string relations;
    std::string list;
    const auto add = [&](const std::string& kind, const std::string& text) {
        std::string id = "part" + std::to_string(files.size());
        relations += relation(id, kind, id + ".xml");
        files.push_back({"xl/" + id + ".xml", text});
        return id;
    };
    for (const NamedText& sheet : sheets) {
        list += "<sheet name='" + sheet.name + "' r:id='" + add("worksheet", sheet.text) + "'/>";
    }
    for (const NamedText& part : {NamedText{"sharedStrings", strings}, NamedText{"styles", styles}}) {
        if (!part.text.empty()) {
            add(part.name, part.text);
        }
    }
    files.push_back(
        {"xl/workbook.xml", "<workbook><workbookPr " + properties + "/><sheets>" + list + "</sheets></workbook>"});
    files.push_back({"xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>"});
    return zipOf(files);
}

std::string gzipOf(std::string_view bytes) {
    z_stream stream{};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    std::string input(bytes);
    std::string packed(deflateBound(&stream, input.size()), '\0');
    stream.next_in = writableBytesOf(input);
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = writableBytesOf(packed);
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

} // namespace calibrant::test
