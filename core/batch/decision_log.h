#pragma once

#include "contract/decision_records.h"
#include "files/file_writer.h"

namespace calibrant {

/// The format that a file's name promises, or else the one asked for, or else JSON Lines. Throws InputError if the
/// two disagree, or the name promises a format that is not written.
RecordFormat recordFormatFor(const std::string& path, std::optional<RecordFormat> asked);

/// The file, pipe or device that records go to. Nothing is touched before the first write.
class DecisionLog {
public:
    /// `header` is the records' own, which is empty for JSON Lines. Throws InputError if the output may not be written.
    DecisionLog(Output output, std::string header);

    /// The records come without the header. A log that is added to must have the same format and columns.
    void write(std::string_view records);
    void commit();

    /// The half-written line, if any, that was taken off the end of the log before it was added to.
    [[nodiscard]] const std::string& droppedLine() const { return dropped_; }

private:
    void open();
    void requireSameLayout() const;
    void mendLastLine();

    Output output_;
    std::string header_;
    std::optional<FileWriter> file_;
    std::string dropped_;
};

} // namespace calibrant
