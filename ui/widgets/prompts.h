#pragma once

#include <QString>

#include <functional>
#include <vector>

class QWidget;

/// Small dialogs. Each returns at once and calls back, so that there is no nested event loop.
namespace calibrant {

using OnPath = std::function<void(const QString& path)>;

inline constexpr const char* kTableFilter = "Tables (*.csv *.tsv *.txt *.gz *.jsonl *.ndjson *.xlsx *.parquet)";

void chooseFile(QWidget* parent, const QString& title, const QString& filter, const QString& start, OnPath onChosen);
void chooseFolder(QWidget* parent, const QString& title, const QString& start, OnPath onChosen);

/// A name typed without an ending gets that of `suggestion`.
enum class Existing : std::uint8_t { AskToReplace, CallerRefuses };
void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestion, Existing existing,
                   OnPath onChosen);

struct Choice {
    QString text;
    std::function<void()> onChosen = {};
};

/// The first choice is the default, and the last is what Escape means.
void ask(QWidget* parent, const QString& headline, const QString& detail, const std::vector<Choice>& choices);
inline void tell(QWidget* parent, const QString& headline, const QString& detail) {
    ask(parent, headline, detail, {{"Close"}});
}

/// Shows a dialog over its parent, and deletes it when it closes.
void present(QWidget* dialog);

/// `folder`/`stem``ending`, or with a number after the stem if that is taken. Characters unfit for a name are replaced,
/// and so is a folder that cannot be written to.
QString unusedPath(const QString& folder, const QString& stem, const QString& ending);

} // namespace calibrant
