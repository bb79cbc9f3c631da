find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
add_library(json ALIAS nlohmann_json::nlohmann_json)

foreach(name IN ITEMS faiss sqlite3 xxhash)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(lib${name} INTERFACE IMPORTED)
  target_link_libraries(lib${name} INTERFACE ${${name}_LIBRARY})
endforeach()

# CLI11's functions are compiled once, and not in every command's file.
set(cli11_parts App Argv Config Encoding ExtraValidators Formatter Option Split StringTools
  TypeTools Validators)
list(TRANSFORM cli11_parts REPLACE ".+" "#include <CLI/impl/\\0_inl.hpp>\n")
string(JOIN "" cli11_source "#include <CLI/CLI.hpp>\n" ${cli11_parts})
file(CONFIGURE OUTPUT cli11.cpp CONTENT "${cli11_source}")
add_library(cli11 STATIC ${PROJECT_BINARY_DIR}/cli11.cpp)
target_compile_definitions(cli11 PUBLIC CLI11_COMPILE)
target_link_libraries(cli11 PUBLIC CLI11::CLI11)
set_target_properties(cli11 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

find_path(HTTPLIB_INCLUDE httplib.h REQUIRED)
add_library(httplib INTERFACE IMPORTED)
target_include_directories(httplib INTERFACE ${HTTPLIB_INCLUDE})

find_path(TOML_INCLUDE toml++/toml.h REQUIRED)
add_library(toml INTERFACE IMPORTED)
target_include_directories(toml INTERFACE ${TOML_INCLUDE})
target_compile_definitions(toml INTERFACE TOML_HEADER_ONLY=0)

# The Rust crates, as one static library.
find_program(CARGO cargo REQUIRED)
set(BRIDGE_TARGET_DIR ${PROJECT_SOURCE_DIR}/build/cargo CACHE PATH "Where cargo builds")
set(bridge_archive ${BRIDGE_TARGET_DIR}/release/libassay_bridge.a)
file(GLOB bridge_sources CONFIGURE_DEPENDS bridge/src/*.rs)
add_custom_command(
  OUTPUT ${bridge_archive}
  COMMAND ${CARGO} build --quiet --release --target-dir ${BRIDGE_TARGET_DIR}
  COMMAND ${CMAKE_COMMAND} -E touch ${bridge_archive}
  DEPENDS ${bridge_sources} bridge/Cargo.toml
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bridge
  COMMENT "Building the Rust crates")
add_custom_target(bridge_build DEPENDS ${bridge_archive})
add_library(bridge INTERFACE)
add_dependencies(bridge bridge_build)
target_include_directories(bridge INTERFACE bridge/include)
target_link_libraries(bridge INTERFACE ${bridge_archive} Threads::Threads ${CMAKE_DL_LIBS})

# LibTorch is found by hand: its own CMake package wants MKL's and Protobuf's development files.
find_path(TORCH_INCLUDE ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(C10_LIBRARY c10 REQUIRED)
find_library(TORCH_CUDA_LIBRARY torch_cuda)
add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${TORCH_INCLUDE})
target_link_libraries(torch INTERFACE ${TORCH_CPU_LIBRARY} ${C10_LIBRARY})
if(TORCH_CUDA_LIBRARY)
  # It registers its kernels when it is loaded, and no symbol of it is called.
  target_link_libraries(torch INTERFACE
    -Wl,--push-state,--no-as-needed ${TORCH_CUDA_LIBRARY} -Wl,--pop-state)
endif()

# LLVM's OpenMP runtime, which LibTorch and oneDNN use too. -fopenmp at link time would add GCC's.
find_library(OMP_LIBRARY omp REQUIRED)
add_library(openmp INTERFACE IMPORTED)
target_compile_options(openmp INTERFACE -fopenmp)
target_link_libraries(openmp INTERFACE ${OMP_LIBRARY})

find_library(DNNL_LIBRARY dnnl REQUIRED)
add_library(onednn INTERFACE IMPORTED)
target_link_libraries(onednn INTERFACE ${DNNL_LIBRARY})

find_package(hwy REQUIRED)
add_library(highway INTERFACE IMPORTED)
target_link_libraries(highway INTERFACE hwy::hwy)
# The kernels are built for AVX-512, AVX2 and the baseline. The levels between add only build time.
target_compile_definitions(highway INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")
