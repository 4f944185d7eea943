cmake_minimum_required(VERSION 3.25)
project(Calibrant VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Sources are compiled and linted in batches, as most of the work is in the libraries' headers. So two files of one
# target cannot both have a private name.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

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
# In a batch, GCC takes each source for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set(version_definition CALIBRANT_VERSION="${PROJECT_VERSION}")

option(CALIBRANT_WINDOW "Build the window. Without it, only Qt Core is needed." ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core)
# With the compiler's macros, the moc of Qt 6.4 trips over the C++20 parts of the standard library.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)

include(GNUInstallDirs)
add_subdirectory(core)
if(CALIBRANT_WINDOW)
    find_package(Qt6 REQUIRED COMPONENTS Widgets Svg PrintSupport)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)

# Someone who only wants the programs need not install the test libraries.
find_package(rapidcheck QUIET)
if(rapidcheck_FOUND)
    enable_testing()
    add_subdirectory(tests)
endif()
