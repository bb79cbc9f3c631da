find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(CURL REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
add_library(json ALIAS nlohmann_json::nlohmann_json)

find_path(HTTPLIB_INCLUDE httplib.h REQUIRED)
add_library(httplib INTERFACE IMPORTED)
target_include_directories(httplib INTERFACE ${HTTPLIB_INCLUDE})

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
