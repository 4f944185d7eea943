#include "table/workbook.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/format.h"
#include "base/numbers.h"
#include "base/text.h"
#include "table/cells.h"

#include <QRegularExpression>

#include <charconv>
#include <map>

namespace calibrant {
namespace {

constexpr std::size_t kMaxSheets = 1'000;

void parseWhole(const ZipArchive& archive, const std::string& name, Progress& progress, XmlPart::Handler handler) {
    for (XmlPart part(archive, name, std::move(handler)); part.parseMore();) {
        progress.report("Opening the workbook", part.fractionRead());
    }
}

struct Relation {
    std::string kind;
    std::string part;
};

/// By id, for the part `owner`, or for the whole package if that is empty.
std::map<std::string, Relation> relationsOf(const ZipArchive& archive, const std::string& owner, Progress& progress) {
    const std::string folder = owner.substr(0, owner.rfind('/') + 1);
    const std::string list = folder + "_rels/" + owner.substr(folder.size()) + ".rels";
    std::map<std::string, Relation> relations;
    if (archive.has(list)) {
        parseWhole(archive, list, progress, {[&](const XmlElement& element) {
                       const std::string_view type = element["Type"];
                       std::string target(element["Target"]);
                       std::ranges::replace(target, '\\', '/');
                       relations[std::string(element["Id"])] = {std::string(type.substr(type.rfind('/') + 1)),
                                                                target.starts_with('/') ? target.substr(1)
                                                                                        : folder + target};
                   }});
    }
    return relations;
}

std::string partOfKind(const std::map<std::string, Relation>& relations, std::string_view kind) {
    const auto found =
        std::ranges::find(relations, kind, [](const auto& entry) { return std::string_view(entry.second.kind); });
    return found == relations.end() ? "" : found->second.part;
}

/// With its sign, so that it speaks for itself whatever the scale, and with no digit lost.
std::string percentText(double value) {
    std::string plain = format::exact(format::significant(100 * value, 15)) + '%';
    if (NumberReader().read(plain) == value) {
        return plain;
    }
    const std::string exact = format::exact(value);
    const std::size_t mark = exact.find('e');
    return exact.substr(0, mark) + 'e' +
           std::to_string(2 + (mark == std::string::npos ? 0 : std::stoi(exact.substr(mark + 1)))) + '%';
}

bool isSet(std::string_view flag) {
    return flag == "1" || flag == "true";
}

/// A workbook writes what XML cannot hold as _x000D_, and an underscore that would look like that as _x005F_.
std::string withoutCellEscapes(std::string_view text) {
    if (text.find("_x") == std::string_view::npos) {
        return std::string(text);
    }
    static const QRegularExpression escape("_x(?!0000)([0-9A-Fa-f]{4})_");
    const QString escaped = QString::fromUtf8(text.data(), std::ssize(text));
    QString plain;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(escaped)) {
        plain += escaped.mid(done, match.capturedStart() - done) + QChar(match.captured(1).toUShort(nullptr, 16));
        done = match.capturedEnd();
    }
    return (plain + escaped.mid(done)).toStdString();
}

} // namespace

bool isNumberType(std::string_view type) {
    return type.empty() || type == "n";
}

std::size_t indexIn(std::string_view text) {
    std::size_t index = 0;
    std::from_chars(text.data(), text.data() + text.size(), index);
    return index;
}

Workbook::Workbook(std::string bytes, Progress& progress) : archive_(std::move(bytes)) {
    const std::string main = partOfKind(relationsOf(archive_, "", progress), "officeDocument");
    auto relations = relationsOf(archive_, main, progress);
    if (main.ends_with(".xml")) {
        parseWhole(archive_, main, progress, {[&](const XmlElement& element) {
                       countsFrom1904_ |= element.name == "workbookPr" && isSet(element["date1904"]);
                       awaitsCalculation_ |= element.name == "calcPr" && isSet(element["fullCalcOnLoad"]);
                       if (const auto relation = relations.find(std::string(element["id"]));
                           element.name == "sheet" && relation != relations.end() &&
                           relation->second.kind == "worksheet") {
                           sheets_.push_back({withoutCellEscapes(element["name"]), relation->second.part,
                                              element["state"].ends_with("idden")});
                       }
                       if (sheets_.size() > kMaxSheets) {
                           throw InputError("The workbook has more than " + format::counted(kMaxSheets, "sheet") +
                                            ". Save the one needed by itself.");
                       }
                   }});
    }
    if (sheets_.empty()) {
        throw InputError(
            "This is a zip archive, but not an .xlsx workbook. Unpack it, or save the sheet as .xlsx or CSV.");
    }
    if (const std::string part = partOfKind(relations, "sharedStrings"); archive_.has(part)) {
        readStrings(part, progress);
    }
    if (const std::string part = partOfKind(relations, "styles"); archive_.has(part)) {
        readStyles(part, progress);
    }
}

void Workbook::readStrings(const std::string& part, Progress& progress) {
    bool isPhonetic = false;
    parseWhole(archive_, part, progress,
               {[&](const XmlElement& element) { isPhonetic |= element.name == "rPh"; },
                [&](std::string_view name, std::string_view text) {
                    isPhonetic &= name != "rPh";
                    if (name == "t" && !isPhonetic) {
                        strings_ += withoutCellEscapes(text);
                    } else if (name == "si") {
                        stringEnds_.push_back(strings_.size());
                    }
                }});
}

Workbook::Format Workbook::formatOf(std::string_view code) {
    std::string symbols;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code[i] == '"' || code[i] == '[') {
            i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
        } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
            ++i;
        } else {
            symbols += code[i];
        }
    }
    if (symbols.find_first_of("dDyY") != std::string::npos) {
        return Format::Date;
    }
    return symbols.find('%') != std::string::npos ? Format::Percent : Format::Plain;
}

void Workbook::readStyles(const std::string& part, Progress& progress) {
    // The built-in formats of ECMA-376, part 1, 18.8.30, with the East Asian and Thai ones.
    std::map<std::size_t, Format> known{
        {9, Format::Percent}, {10, Format::Percent}, {67, Format::Percent}, {68, Format::Percent}};
    for (const auto& [first, last] : {std::pair(14, 17), {22, 22}, {27, 36}, {50, 58}, {71, 81}}) {
        for (int id = first; id <= last; ++id) {
            known[id] = Format::Date;
        }
    }
    std::string list;
    parseWhole(archive_, part, progress, {[&](const XmlElement& element) {
                   if (element.name.ends_with("Xfs") || element.name == "numFmts" || element.name == "dxfs") {
                       list = element.name;
                   } else if (element.name == "numFmt" && list == "numFmts") {
                       known[indexIn(element["numFmtId"])] = formatOf(element["formatCode"]);
                   } else if (element.name == "xf" && list == "cellXfs") {
                       formats_.push_back(known[indexIn(element["numFmtId"])]);
                   }
               }});
}

std::string Workbook::dateText(double serial) const {
    // Day 0 is 1899-12-30 once past the 29 February 1900 that Excel believes in.
    const double daysBefore1970 = countsFrom1904_ ? 24'107 : (serial < 60 ? 25'568 : 25'569);
    const Instant time{std::llround((serial - daysBefore1970) * kSecondsPerDay)};
    return time == startOf(dayOf(time)) ? toText(dayOf(time)) : toText(time);
}

std::string Workbook::cellText(std::string_view type, std::size_t style, std::string_view value) const {
    if (type == "s" && !value.empty()) {
        const std::size_t index = indexIn(value);
        if (index >= stringEnds_.size() - 1) {
            failAsDamagedWorkbook();
        }
        return strings_.substr(stringEnds_[index], stringEnds_[index + 1] - stringEnds_[index]);
    }
    if (type == "b" && !value.empty()) {
        return isSet(value) ? "TRUE" : "FALSE";
    }
    if (!isNumberType(type)) {
        return withoutCellEscapes(value);
    }
    const Format format = style < formats_.size() ? formats_[style] : Format::Plain;
    const double number = NumberReader({}, value).read(value).value_or(kUndefined);
    if (format == Format::Percent && std::abs(number) < 1e300) {
        return percentText(number);
    }
    // Under 1, it is a time of day without a date.
    if (format == Format::Date && within(number, 1, 2'900'000)) {
        return dateText(number);
    }
    // Some writers store 99500 as 99500.0 or 9.95E4. Bare digits stay, since there may be more than a double keeps.
    if (const std::size_t point = value.find('.');
        point > 0 && point < value.size() && value.find_first_not_of('0', point + 1) == std::string_view::npos) {
        return std::string(value.substr(0, point));
    }
    return number == std::trunc(number) && value.find_first_of("eE") != std::string_view::npos ? format::exact(number)
                                                                                               : std::string(value);
}

} // namespace calibrant
