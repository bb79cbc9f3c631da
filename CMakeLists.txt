cmake_minimum_required(VERSION 3.28)
project(assay VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Most of a file's compile time goes to its headers, so a few files share one pass over them.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 6)
# GCC takes such a file for a header, and would warn of its unnamed namespace.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-subobject-linkage)
# The layers go into libassay too, where nobody may replace their functions.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_link_options(-Wl,--as-needed -Wl,--gc-sections)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/embed.cmake)
enable_testing()

# A layer may include only the layers that it names, and theirs.
assay_layer(base USES fmt::fmt OpenSSL::Crypto Threads::Threads
  PRIVATE libxxhash ${CMAKE_DL_LIBS})
assay_layer(async USES assay_base)
assay_layer(tensor/kernels USES assay_base PRIVATE torch openmp onednn highway
  TESTS_USE torch highway)
# Highway includes a kernel's file again for each instruction set.
target_include_directories(assay_tensor_kernels PRIVATE src/assay/tensor/kernels)
file(GLOB simd_kernels src/assay/tensor/kernels/simd_*.cpp)
# The other two set a macro before their includes.
set_source_files_properties(${simd_kernels} src/assay/server/listener.cpp
  src/assay/io/toml/toml_file.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
assay_layer(tensor/nn USES assay_tensor_kernels json PRIVATE torch TESTS_USE torch)
assay_layer(tensor/rollout USES assay_tensor_nn TESTS_USE torch)
assay_layer(tensor/learn USES assay_tensor_rollout PRIVATE torch TESTS_USE torch)
assay_layer(text USES assay_base PRIVATE bridge ICU::uc ICU::i18n)
assay_layer(io USES assay_text json PRIVATE CURL::libcurl ICU::uc LibArchive::LibArchive libsqlite3)
assay_layer(io/toml USES assay_io toml)
assay_layer(io/rows USES assay_io PRIVATE bridge)
assay_layer(io/pages USES assay_io PRIVATE LibXml2::LibXml2 ICU::uc)
assay_layer(io/input USES assay_io_rows assay_io_pages TESTS_USE LibArchive::LibArchive)
assay_layer(model/hub USES assay_io TESTS_USE httplib)
assay_layer(model USES assay_model_hub assay_tensor_nn PRIVATE bridge)
assay_layer(model/generator USES assay_model assay_tensor_rollout assay_async PRIVATE bridge
  TESTS_USE httplib)
assay_embed(assay_model_generator prompts prompts/*.txt STEM)
assay_layer(evidence USES assay_io_input assay_async)
assay_layer(evidence/index USES assay_evidence assay_model PRIVATE bridge libfaiss)
assay_layer(evidence/web USES assay_evidence TESTS_USE httplib)
assay_layer(check/claims USES assay_model_generator)
assay_layer(check/belief USES assay_io)
assay_layer(check USES assay_check_claims assay_check_belief assay_evidence)
assay_embed(assay_check models models/*.json STEM)
assay_layer(judge USES assay_check_claims TESTS_USE httplib)
assay_layer(eval USES assay_check assay_judge PRIVATE ICU::uc)
assay_layer(report USES assay_check assay_evidence_index)
assay_embed(assay_report page page/* FILENAME)
assay_layer(reward USES assay_check assay_judge PRIVATE assay_io_toml)
assay_embed(assay_reward presets presets/*.toml STEM)
assay_layer(data USES assay_reward assay_report)
assay_layer(train USES assay_data assay_tensor_learn TESTS_USE torch)
assay_layer(recipe USES assay_eval assay_report PRIVATE assay_io_toml)
assay_layer(server USES assay_reward assay_report PRIVATE httplib)
assay_embed(assay_server api src/assay/server/*.json STEM)
assay_layer(cli USES assay_recipe assay_server assay_train assay_evidence_web
  PRIVATE cli11 assay_io_toml TESTS_USE httplib)

add_executable(assay src/assay/cli/main.cpp)
target_link_libraries(assay PRIVATE assay_cli cli11)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
set_target_properties(assay PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
add_dependencies(cli_test assay)
target_compile_definitions(cli_test PRIVATE ASSAY_PROGRAM="$<TARGET_FILE:assay>")

include(cmake/library.cmake)
include(cmake/fuzz.cmake)

# The program and the tests look for their helpers in ../libexec.
set(tools ${PROJECT_SOURCE_DIR}/.deps/build)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/install-pdftotext.sh)
execute_process(
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-pdftotext.sh ${PROJECT_BINARY_DIR} ${tools}/lib
  COMMAND_ERROR_IS_FATAL ANY)
file(CREATE_LINK ${tools}/share ${PROJECT_BINARY_DIR}/share SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/models SYMBOLIC)

add_executable(assay-probe EXCLUDE_FROM_ALL bench/probe.cpp)
target_link_libraries(assay-probe PRIVATE assay_model onednn)
add_executable(assay-rollout-probe EXCLUDE_FROM_ALL bench/rollout_probe.cpp)
target_link_libraries(assay-rollout-probe PRIVATE assay_model_generator)
set_target_properties(assay-probe assay-rollout-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)

add_test(NAME page WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${PROJECT_SOURCE_DIR}/.deps/page/bin/node --test --test-concurrency=1 tests/page/*.test.js)
set_tests_properties(page PROPERTIES ENVIRONMENT ASSAY=$<TARGET_FILE:assay>)

foreach(name IN ITEMS server python recipes program)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${PROJECT_SOURCE_DIR}/.deps/python/bin/pytest tests/${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASSAY_PROGRAM=$<TARGET_FILE:assay>)
endforeach()

# The longest start first, so that the others fill the time beside them.
set_tests_properties(recipes program cli PROPERTIES COST 300)

# The tests that hold int8 to its answers run again as on a CPU with AVX2 alone.
add_test(NAME tensor_kernels_avx2 COMMAND tensor_kernels_test --gtest_brief=1)
add_test(NAME model_avx2 COMMAND model_test --gtest_brief=1 --gtest_filter=RealModel.*)
add_test(NAME generator_avx2 COMMAND model_generator_test --gtest_brief=1
  --gtest_filter=RealGenerator.*)
set_tests_properties(tensor_kernels_avx2 model_avx2 generator_avx2 PROPERTIES ENVIRONMENT
  "ONEDNN_MAX_CPU_ISA=AVX2;ASSAY_CACHE=${PROJECT_BINARY_DIR}/test-cache")
