cmake_minimum_required(VERSION 3.28)
project(recolumn VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Threads REQUIRED)
find_package(Arrow REQUIRED)
find_package(Parquet REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
foreach(library adbc_driver_manager orc thrift utf8proc xxhash z aws-cpp-sdk-core aws-cpp-sdk-s3 aws-crt-cpp curl)
  find_library(${library}_LIBRARY ${library} REQUIRED)
endforeach()

# Initialisers that leave out defaulted members are the house style.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    "$<IF:$<CXX_COMPILER_ID:GNU>,-Werror;-Wno-error=invalid-pch,-w>")

# Functions of a shared library may then be inlined.
add_compile_options($<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)

# Parsing these is half the work of compiling a file. There is a copy for each way of optimising.
file(CONFIGURE OUTPUT nothing.cc CONTENT "")
file(STRINGS tools/precompiled.h common_headers REGEX "^#include")
list(TRANSFORM common_headers REPLACE "#include " "")
# They never compile to the same bytes twice, so ccache is told what they are made of.
function(name_precompiled_headers target)
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.gch.sum
       CONTENT "${target} $ENV{CONDA_PREFIX} ${common_headers}")
endfunction()
foreach(kind fast small)
  add_library(${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/nothing.cc)
  target_link_libraries(${kind}_headers PRIVATE fmt::fmt)
  target_precompile_headers(${kind}_headers PRIVATE ${common_headers})
  name_precompiled_headers(${kind}_headers)
endforeach()

# Code that runs once for a command or a file, and is quicker to compile with little optimisation.
set(small_rooms catalog cluster journal plan run api cli)
set(optimise_little $<$<CONFIG:Release>:-Og>)
target_compile_options(small_headers PRIVATE ${optimise_little})

# room(NAME LIBRARIES...) builds src/NAME. Rooms are listed from the bottom up, and each is linked
# against those before it only.
function(room name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(recolumn_${name} STATIC ${sources})
  target_include_directories(recolumn_${name} PUBLIC src)
  target_link_libraries(recolumn_${name} PUBLIC ${previous_room} ${ARGN})
  if(name IN_LIST small_rooms)
    target_compile_options(recolumn_${name} PRIVATE ${optimise_little})
    target_precompile_headers(recolumn_${name} REUSE_FROM small_headers)
  else()
    target_precompile_headers(recolumn_${name} REUSE_FROM fast_headers)
  endif()
  set(previous_room recolumn_${name} PARENT_SCOPE)
  set(all_objects ${all_objects} $<TARGET_OBJECTS:recolumn_${name}> PARENT_SCOPE)
  set(all_libraries ${all_libraries} ${ARGN} PARENT_SCOPE)
endfunction()

room(base Threads::Threads ${CMAKE_DL_LIBS} fmt::fmt nlohmann_json::nlohmann_json ${thrift_LIBRARY}
     ${utf8proc_LIBRARY} ${xxhash_LIBRARY})
room(schema)
room(model)
room(cast absl::time)
room(storage ${aws-cpp-sdk-s3_LIBRARY} ${aws-cpp-sdk-core_LIBRARY} ${aws-crt-cpp_LIBRARY} ${curl_LIBRARY})
room(format absl::strings Arrow::arrow_shared Parquet::parquet_shared protobuf::libprotobuf
     simdjson::simdjson ${orc_LIBRARY} ${z_LIBRARY})
room(engine)
room(catalog)
room(cluster)
room(database ${adbc_driver_manager_LIBRARY})
room(journal)
room(table)
room(check)
room(plan)
room(run)
room(api)
room(cli absl::strings CLI11::CLI11)

set_source_files_properties(src/base/version.cc PROPERTIES
                            COMPILE_DEFINITIONS RECOLUMN_VERSION="${PROJECT_VERSION}")

add_library(library SHARED ${all_objects})
add_library(recolumn::recolumn ALIAS library)
set_target_properties(library PROPERTIES OUTPUT_NAME recolumn EXPORT_NAME recolumn)
target_link_libraries(library PRIVATE ${all_libraries})
target_link_options(library PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic,--as-needed>)
target_compile_features(library PUBLIC cxx_std_23)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                           $<INSTALL_INTERFACE:include/recolumn>)

add_executable(recolumn src/cli/main.cc)
target_link_libraries(recolumn PRIVATE library)

include(cmake/install.cmake)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_subdirectory(python)
endif()

# So that it is linted with the rest.
add_executable(retype_example EXCLUDE_FROM_ALL examples/cpp/retype.cc)
target_link_libraries(retype_example PRIVATE library)

add_executable(engine_tables tools/engine_tables.cc)
target_link_libraries(engine_tables PRIVATE recolumn_engine)

find_package(GTest REQUIRED)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS tests/unit/*.cc)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources} tests/fuzz/targets.cc)
target_include_directories(unit_tests PRIVATE tests/unit)
target_link_libraries(unit_tests PRIVATE ${previous_room} GTest::gtest_main GTest::gmock)
# Test bodies are slow to optimise and quick to run.
target_compile_options(unit_tests PRIVATE -O0 -Wno-dangling-else)
target_precompile_headers(unit_tests PRIVATE ${common_headers} <gmock/gmock.h>)
name_precompiled_headers(unit_tests)

add_executable(fuzz EXCLUDE_FROM_ALL tests/fuzz/main.cc tests/fuzz/targets.cc)
target_link_libraries(fuzz PRIVATE recolumn_plan)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
