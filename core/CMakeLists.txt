find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)

# What a service links. It must stay free of Qt.
file(GLOB serving_sources CONFIGURE_DEPENDS base/*.cpp policy/*.cpp contract/*.cpp)
add_library(calibrant_serving STATIC ${serving_sources})
add_library(Calibrant::serving ALIAS calibrant_serving)
set_target_properties(calibrant_serving PROPERTIES EXPORT_NAME serving)
target_compile_features(calibrant_serving PUBLIC cxx_std_20)
target_include_directories(calibrant_serving PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${CMAKE_CURRENT_SOURCE_DIR}/contract/include>")
target_link_libraries(calibrant_serving PUBLIC $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PRIVATE OpenSSL::Crypto)


set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Calibrant)
install(TARGETS calibrant_serving EXPORT Calibrant COMPONENT serving INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY contract/include/ TYPE INCLUDE COMPONENT serving)
install(EXPORT Calibrant NAMESPACE Calibrant:: FILE CalibrantTargets.cmake DESTINATION ${package_folder} COMPONENT serving)
install(FILES ../packaging/CalibrantConfig.cmake DESTINATION ${package_folder} COMPONENT serving)

find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy-contrib libhwy)
pkg_check_modules(Readers REQUIRED IMPORTED_TARGET libzip expat)
find_package(simdjson REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS parallel/*.cpp table/*.cpp files/*.cpp cohort/*.cpp stats/*.cpp sql/*.cpp
    study/*.cpp insight/*.cpp signing/*.cpp batch/*.cpp monitor/*.cpp)
add_library(calibrant_core STATIC ${core_sources})
set_source_files_properties(table/field_starts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(calibrant_core PUBLIC Calibrant::serving PRIVATE Qt6::Core TBB::tbb ZLIB::ZLIB PkgConfig::Highway
    PkgConfig::Readers simdjson::simdjson OpenSSL::Crypto)
target_compile_definitions(calibrant_core PRIVATE QT_NO_KEYWORDS)
