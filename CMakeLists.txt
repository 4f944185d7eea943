cmake_minimum_required(VERSION 3.25)
project(Calibrant VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# `cmake --compile-no-warning-as-error` lifts this for a compiler that warns of more.
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion)
# A fused multiply-add rounds differently, and a decision must not depend on the processor.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns falsely inside std::string and std::optional.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
set(version_definition CALIBRANT_VERSION="${PROJECT_VERSION}")

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Svg PrintSupport)
# With the compiler's macros, the moc of Qt 6.4 trips over the C++20 parts of the standard library.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)

# Someone who only wants the programs need not install the test libraries.
find_package(rapidcheck QUIET)
if(rapidcheck_FOUND)
    enable_testing()
    add_subdirectory(tests)
endif()
