#pragma once

#include <span>
#include <string>
#include <vector>

namespace calibrant {

/// A program whose output any thread may read, which QProcess does not allow. It is ended with this object.
class ChildProcess {
public:
    explicit ChildProcess(std::vector<std::string> arguments);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    void send(std::string_view text) const;
    void endInput() const;
    /// False if its output ends before `buffer` is full.
    [[nodiscard]] bool read(std::span<char> buffer) const;

private:
    int process_ = 0;
    int socket_ = -1;
};

} // namespace calibrant
