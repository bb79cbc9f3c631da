# The fuzz targets: as a test over their seeds, and for libFuzzer in the build of `make fuzz`.
add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL
  tests/fuzz/file_targets.cpp tests/fuzz/text_targets.cpp)
target_include_directories(fuzz_targets PUBLIC tests)
target_link_libraries(fuzz_targets PUBLIC assay_base
  PRIVATE assay_recipe assay_data torch LibArchive::LibArchive)
target_compile_options(fuzz_targets PRIVATE -O0)

add_executable(fuzz_test EXCLUDE_FROM_ALL tests/fuzz/seeds_test.cpp)
target_link_libraries(fuzz_test PRIVATE fuzz_targets test_main)
add_dependencies(tests fuzz_test)
add_test(NAME fuzz COMMAND fuzz_test --gtest_brief=1)

add_executable(assay-fuzz EXCLUDE_FROM_ALL tests/fuzz/main.cpp)
target_link_libraries(assay-fuzz PRIVATE fuzz_targets)
target_link_options(assay-fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz_test assay-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)

if(ASSAY_SANITIZE STREQUAL "address")
  foreach(layer IN ITEMS text io io_rows io_pages io_input tensor_nn model_generator evidence
      check_claims check_belief check judge reward data recipe)
    target_compile_options(assay_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
