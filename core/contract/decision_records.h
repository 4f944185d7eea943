#pragma once

#include "contract/server.h"

namespace calibrant {

enum class RecordFormat : std::uint8_t { JsonLines, Csv };
inline constexpr Names<RecordFormat, 2> kRecordFormatNames{{"jsonl", "csv"}};

/// One line of a decision log.
struct Record {
    Record(const Server& server, const serving::Case& input, bool withGroup, const CaseDecision& decided);

    serving::Case scored;
    bool hasGroup;
    /// As JSON writes it. Empty if it is not a number.
    std::string scoreText;
    CaseDecision decision;
    std::string scoreDigest;
    bool isAudited;
};

/// Writes decision records. What all the records of a run share is spelled once, here.
class RecordWriter {
public:
    RecordWriter(const Verification& verification, RecordFormat format);

    [[nodiscard]] const std::string& header() const { return header_; }
    void append(std::string& out, const Record& record, std::string_view time) const;

private:
    void appendJson(std::string& out, const Record& record, std::string_view time) const;
    void appendCsv(std::string& out, const Record& record, std::string_view time) const;

    RecordFormat format_;
    std::string header_;
    std::vector<std::string> actions_;
    std::string contractId_;
    std::string identities_;
};

} // namespace calibrant
