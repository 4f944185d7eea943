#include "table/child_process.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace calibrant {

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
    // A socket, unlike a pipe, can be written to without a signal if the child has gone.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "Cannot start " + arguments[0]);
    }
    constexpr int bufferBytes = 4 << 20;
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &bufferBytes, sizeof bufferBytes);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error = posix_spawn(&process_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        throw std::system_error(error, std::generic_category(), "Cannot start " + arguments[0]);
    }
    socket_ = ends[0];
}

ChildProcess::~ChildProcess() {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
    close(socket_);
}

void ChildProcess::send(std::string_view text) const {
    // A child that has gone shows when it is next read.
    for (ssize_t size = 0; !text.empty() && (size >= 0 || errno == EINTR);
         text.remove_prefix(std::max<ssize_t>(size, 0))) {
        size = ::send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
    }
}

void ChildProcess::endInput() const {
    shutdown(socket_, SHUT_WR);
}

bool ChildProcess::read(std::span<char> buffer) const {
    while (!buffer.empty()) {
        const ssize_t size = ::read(socket_, buffer.data(), buffer.size());
        if (size == 0 || (size < 0 && errno != EINTR)) {
            return false;
        }
        buffer = buffer.subspan(std::max<ssize_t>(size, 0));
    }
    return true;
}

} // namespace calibrant
