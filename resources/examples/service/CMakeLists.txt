cmake_minimum_required(VERSION 3.25)
project(example_service LANGUAGES CXX)

find_package(Calibrant REQUIRED)
add_executable(service main.cpp)
target_link_libraries(service PRIVATE Calibrant::serving)
