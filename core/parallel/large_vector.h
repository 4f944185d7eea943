#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace calibrant {

void* allocateLarge(std::size_t bytes);
void freeLarge(void* memory, std::size_t bytes);

/// For arrays with an element for each row, where clearing and faulting in small pages costs as much as the work.
/// New elements are left uninitialised.
template <typename T>
struct LargeAllocator {
    using value_type = T;

    LargeAllocator() = default;
    template <typename U>
    explicit LargeAllocator(const LargeAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocateLarge(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) { freeLarge(memory, count * sizeof(T)); }
    template <typename U>
    void construct(U* place) {
        ::new (place) U;
    }
    bool operator==(const LargeAllocator&) const = default;
};

template <typename T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

} // namespace calibrant
