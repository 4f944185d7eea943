#include "parallel/large_vector.h"

#include <sys/mman.h>

namespace calibrant {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;

std::align_val_t alignmentFor(std::size_t bytes) {
    return std::align_val_t{bytes >= kHugePageBytes ? kHugePageBytes : alignof(std::max_align_t)};
}

} // namespace

void* allocateLarge(std::size_t bytes) {
    void* memory = ::operator new(bytes, alignmentFor(bytes));
#ifdef MADV_HUGEPAGE
    if (bytes >= kHugePageBytes) {
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void freeLarge(void* memory, std::size_t bytes) {
    ::operator delete(memory, alignmentFor(bytes));
}

} // namespace calibrant
