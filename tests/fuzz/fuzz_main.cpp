// The entry point for libFuzzer. FUZZ_TARGET names one of targets.h.

#include "fuzz/targets.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target = calibrant::fuzz::targets().at(std::getenv("FUZZ_TARGET"));
    target({reinterpret_cast<const char*>(data), size});
    return 0;
}
