find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)

add_library(calibrant_test_support STATIC support/fixtures.cpp support/known_risks.cpp support/postgres.cpp support/program.cpp support/signing.cpp
    support/workbook_writer.cpp fuzz/targets.cpp)
target_include_directories(calibrant_test_support PUBLIC .)
target_compile_definitions(calibrant_test_support PRIVATE CALIBRANT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Qt Test would try converting a JSON value to each type that it knows.
target_compile_definitions(calibrant_test_support PUBLIC JSON_USE_IMPLICIT_CONVERSIONS=0)
target_link_libraries(calibrant_test_support PUBLIC calibrant_core Qt6::Test PRIVATE ZLIB::ZLIB)

add_library(calibrant_test_main STATIC support/registry.cpp)
target_link_libraries(calibrant_test_main PUBLIC calibrant_test_support)

set(laptop_screen offscreen:configfile=${CMAKE_CURRENT_SOURCE_DIR}/support/screen.json)

# One program for a folder and those in it, and one CTest test for each file.
function(add_tests_in folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/test_*.cpp)
    add_executable(${folder}_tests ${sources})
    set_target_properties(${folder}_tests PROPERTIES AUTOMOC ON)
    # Tests are quick to run and slow to optimise.
    target_compile_options(${folder}_tests PRIVATE -O0)
    target_link_libraries(${folder}_tests PRIVATE calibrant_test_main ${ARGN})
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        get_filename_component(place ${source} DIRECTORY)
        add_test(NAME ${place}/${name} COMMAND ${folder}_tests ${name})
        set_tests_properties(${place}/${name} PROPERTIES TIMEOUT 600
            ENVIRONMENT "QT_QPA_PLATFORM=${laptop_screen};LC_ALL=C.UTF-8;RC_PARAMS=seed=20270102")
    endforeach()
endfunction()

add_tests_in(core rapidcheck TBB::tbb)
add_tests_in(cli)

add_executable(bench_serving bench/bench_serving.cpp)
target_link_libraries(bench_serving PRIVATE calibrant_test_support)

add_executable(verdict_rates bench/verdict_rates.cpp)
target_link_libraries(verdict_rates PRIVATE calibrant_test_support)

if(CALIBRANT_WINDOW)
    add_library(calibrant_window_driver STATIC support/window_driver.cpp)
    target_link_libraries(calibrant_window_driver PUBLIC calibrant_test_support calibrant_ui)
    add_tests_in(ui calibrant_window_driver)

    add_executable(bench_window bench/bench_window.cpp)
    target_link_libraries(bench_window PRIVATE calibrant_window_driver)
endif()

# Every build compiles the entry point, so that it cannot rot; only the fuzz preset can link it.
add_library(calibrant_fuzz_entry OBJECT fuzz/fuzz_main.cpp)
target_link_libraries(calibrant_fuzz_entry PUBLIC calibrant_test_support)
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
    add_executable(calibrant_fuzzer)
    target_link_libraries(calibrant_fuzzer PRIVATE calibrant_fuzz_entry -fsanitize=fuzzer)
endif()

# So that the linter sees the example too. A test builds it from outside the tree.
add_library(example_service OBJECT ../resources/examples/service/main.cpp)
target_link_libraries(example_service PRIVATE Calibrant::serving)
