#pragma once

#include <QStringDecoder>

#include <string>

namespace calibrant {

/// Turns text into UTF-8 a block at a time. Bytes that are not of the encoding are an InputError, never replaced.
class TextDecoder {
public:
    explicit TextDecoder(const std::string& encoding);

    [[nodiscard]] const std::string& name() const { return name_; }

    /// A block may end within a character.
    std::string decode(std::string_view bytes);
    /// The text must not.
    void finish();

private:
    [[nodiscard]] bool standsForBadBytes(QChar unit) const;
    [[noreturn]] void fail() const;

    QStringDecoder decoder_;
    std::string name_;
    bool isUnicode_ = false;
    bool isWindowsPage_ = false;
    /// The first of a surrogate pair, while the second is still to come.
    QString carried_;
    std::uint64_t line_ = 1;
};

} // namespace calibrant
