# libassay, which shows only what include/assay/assay.h declares.
set(library_exports ${PROJECT_SOURCE_DIR}/src/assay/library/exports.map)
add_library(libassay SHARED EXCLUDE_FROM_ALL src/assay/library/checker.cpp)
target_include_directories(libassay PUBLIC include)
target_link_libraries(libassay PRIVATE assay_cli cli11)
target_link_options(libassay PRIVATE LINKER:--version-script=${library_exports})
# A sanitizer's own functions come from the program that loads it.
if(NOT ASSAY_SANITIZE)
  target_link_options(libassay PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(libassay PROPERTIES OUTPUT_NAME assay LIBRARY_OUTPUT_DIRECTORY lib
  LINK_DEPENDS ${library_exports})

include(CMakePackageConfigHelpers)
configure_file(cmake/assay-config.cmake lib/cmake/assay/assay-config.cmake COPYONLY)
write_basic_package_version_file(lib/cmake/assay/assay-config-version.cmake
  COMPATIBILITY AnyNewerVersion)

add_executable(library_test EXCLUDE_FROM_ALL tests/library/checker_test.cpp)
add_executable(library_example EXCLUDE_FROM_ALL examples/cpp/main.cpp)
target_link_libraries(library_test PRIVATE libassay json test_main)
target_link_libraries(library_example PRIVATE libassay)
set_target_properties(library_test library_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
add_dependencies(tests library_test library_example)
add_test(NAME library COMMAND library_test --gtest_brief=1)
add_test(NAME library_example COMMAND library_example)
set_tests_properties(library_example PROPERTIES PASS_REGULAR_EXPRESSION
  "supported: Marie Curie was born in Warsaw.\ncontradicted: Marie Curie died in 1944.")
