# What find_package(assay) reads. It lies in lib/cmake/assay of an installation.
get_filename_component(assay_ROOT_DIR "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(assay_ROOT_DIR "${assay_ROOT_DIR}/../../../.." ABSOLUTE)

if(NOT TARGET assay::assay)
  add_library(assay::assay SHARED IMPORTED)
  # The library brings its own libstdc++, whose newer symbols the linker would miss in the system's.
  set_target_properties(assay::assay PROPERTIES
    IMPORTED_LOCATION "${assay_ROOT_DIR}/lib/libassay.so"
    INTERFACE_INCLUDE_DIRECTORIES "${assay_ROOT_DIR}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_LINK_OPTIONS "LINKER:--allow-shlib-undefined")
endif()
