find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(calibrant-cli cli_main.cpp ${cli_sources})
target_include_directories(calibrant-cli PRIVATE .)
target_link_libraries(calibrant-cli PRIVATE calibrant_core CLI11::CLI11 OpenSSL::Crypto)

add_executable(calibrant window_main.cpp)
target_link_libraries(calibrant PRIVATE calibrant_ui)

set_source_files_properties(cli_main.cpp window_main.cpp PROPERTIES COMPILE_DEFINITIONS ${version_definition})
