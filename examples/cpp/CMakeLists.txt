cmake_minimum_required(VERSION 3.16)
project(check_answer CXX)

find_package(assay REQUIRED)
add_executable(check_answer main.cpp)
target_link_libraries(check_answer PRIVATE assay::assay)
