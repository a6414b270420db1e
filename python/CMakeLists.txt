# Part of the main build, or by itself against an installed library, for another Python.
cmake_minimum_required(VERSION 3.28)
project(recolumn_python LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(recolumn CONFIG REQUIRED)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
file(GLOB nanobind_ROOT $ENV{CONDA_PREFIX}/lib/python3.??/site-packages/nanobind/cmake)
find_package(nanobind CONFIG REQUIRED)

# nanobind compiles sources of its own.
add_compile_options(-Wno-error)

# From Python 3.12 on, one module serves all later versions.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN recolumn binding.cc)
target_link_libraries(_core PRIVATE recolumn::recolumn)

if(NOT PROJECT_IS_TOP_LEVEL)
  # build/python is then a folder to import from.
  set(package ${CMAKE_SOURCE_DIR}/build/python/recolumn)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/recolumn recolumn/*)
  list(REMOVE_ITEM parts __pycache__)
  foreach(part ${parts})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/recolumn/${part} ${package}/${part} SYMBOLIC)
  endforeach()
endif()
