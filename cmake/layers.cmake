add_library(test_main STATIC EXCLUDE_FROM_ALL tests/support/main.cpp)
target_include_directories(test_main PUBLIC tests)
target_link_libraries(test_main PUBLIC GTest::gmock rapidcheck)
# Tests spend their time in the libraries, so optimising them only slows the build.
target_compile_options(test_main PUBLIC -O0)
target_compile_definitions(test_main PUBLIC ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_custom_target(tests)

# Makes the library assay_NAME from src/assay/FOLDER, and the test program NAME_test from
# tests/FOLDER. Each layer is reached through an include folder of its own that links to its
# headers alone, so including a layer that is not in USES does not compile.
function(assay_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE;TESTS_USE")
  string(REPLACE "/" "_" name ${folder})
  set(source_dir ${PROJECT_SOURCE_DIR}/src/assay/${folder})
  set(include_dir ${PROJECT_BINARY_DIR}/include/${name})

  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${source_dir} ${source_dir}/*.h)
  file(REMOVE_RECURSE ${include_dir})
  file(MAKE_DIRECTORY ${include_dir}/assay/${folder})
  foreach(header IN LISTS headers)
    file(CREATE_LINK ${source_dir}/${header} ${include_dir}/assay/${folder}/${header} SYMBOLIC)
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS ${source_dir}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(assay_${name} STATIC ${sources})
  target_include_directories(assay_${name} PUBLIC ${include_dir})
  target_link_libraries(assay_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})

  file(GLOB test_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp)
  if(test_sources)
    add_executable(${name}_test EXCLUDE_FROM_ALL ${test_sources})
    target_link_libraries(${name}_test PRIVATE assay_${name} test_main ${layer_TESTS_USE})
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    add_dependencies(tests ${name}_test)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  endif()
endfunction()
