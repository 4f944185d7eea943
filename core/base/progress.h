#pragma once

#include <atomic>
#include <exception>

namespace calibrant {

class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "Cancelled."; }
};

/// Shared between long work and whoever watches it. Safe to use from any thread.
class Progress {
public:
    /// `stage` must be a string literal.
    void report(const char* stage, double fraction) {
        stage_ = stage;
        fraction_ = fraction;
        throwIfCancelled();
    }
    void throwIfCancelled() const {
        if (cancelled_) {
            throw Cancelled();
        }
    }
    void cancel() { cancelled_ = true; }

    [[nodiscard]] const char* stage() const { return stage_; }
    [[nodiscard]] double fraction() const { return fraction_; }

private:
    std::atomic<const char*> stage_ = "";
    std::atomic<double> fraction_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace calibrant
