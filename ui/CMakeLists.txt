find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE ui_sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(calibrant_ui STATIC ${ui_sources})
set_target_properties(calibrant_ui PROPERTIES AUTOMOC ON)

target_include_directories(calibrant_ui PUBLIC .)
target_compile_definitions(calibrant_ui PRIVATE QCUSTOMPLOT_USE_LIBRARY ${version_definition})
target_link_libraries(calibrant_ui PUBLIC calibrant_core Qt6::Widgets PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)

file(GLOB_RECURSE resource_files CONFIGURE_DEPENDS ../resources/icons/* ../resources/examples/lab.* ../resources/*.qss)
qt_add_resources(calibrant_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resource_files})
qt_add_resources(calibrant_ui glossary PREFIX / BASE ${PROJECT_SOURCE_DIR}/docs FILES ../docs/glossary.md)
