cmake_minimum_required(VERSION 3.28)
project(recolumn VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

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
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror -Wno-error=invalid-pch)

# Parsing these is half the work of compiling a file. There is a copy for each way of optimising.
file(CONFIGURE OUTPUT nothing.cc CONTENT "")
file(STRINGS tools/precompiled.h common_headers REGEX "^#include")
list(TRANSFORM common_headers REPLACE "#include " "")
foreach(kind fast small)
  add_library(${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/nothing.cc)
  target_link_libraries(${kind}_headers PRIVATE fmt::fmt)
  target_precompile_headers(${kind}_headers PRIVATE ${common_headers})
endforeach()

# Code that runs once for a command or a file, and is quicker to compile with little optimisation.
set(small_rooms catalog journal plan run api cli)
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
endfunction()

room(base Threads::Threads fmt::fmt nlohmann_json::nlohmann_json ${thrift_LIBRARY}
     ${utf8proc_LIBRARY} ${xxhash_LIBRARY})
room(schema)
room(model)
room(cast absl::time)
room(storage ${aws-cpp-sdk-s3_LIBRARY} ${aws-cpp-sdk-core_LIBRARY} ${aws-crt-cpp_LIBRARY} ${curl_LIBRARY})
room(format absl::strings Arrow::arrow_shared Parquet::parquet_shared protobuf::libprotobuf
     simdjson::simdjson ${orc_LIBRARY} ${z_LIBRARY})
room(engine)
room(catalog)
room(database ${adbc_driver_manager_LIBRARY})
room(journal)
room(table)
room(check)
room(plan)
room(run)
room(api)
room(cli absl::strings CLI11::CLI11)

add_executable(recolumn src/cli/main.cc)
target_link_libraries(recolumn PRIVATE recolumn_cli)
target_compile_definitions(recolumn PRIVATE RECOLUMN_VERSION="${PROJECT_VERSION}")

# The program looks for the two drivers in the folder lib beside its own.
find_package(Python REQUIRED COMPONENTS Interpreter)
foreach(driver adbc_driver_postgresql adbc_driver_sqlite)
  file(COPY ${Python_SITELIB}/${driver}/lib${driver}.so DESTINATION ${PROJECT_SOURCE_DIR}/build/lib)
endforeach()

add_executable(engine_tables tools/engine_tables.cc)
target_link_libraries(engine_tables PRIVATE recolumn_engine)

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS tests/unit/*.cc)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources})
target_include_directories(unit_tests PRIVATE tests/unit)
target_link_libraries(unit_tests PRIVATE ${previous_room} GTest::gtest_main GTest::gmock rapidcheck)
# Test bodies are slow to optimise and quick to run.
target_compile_options(unit_tests PRIVATE -O0 -Wno-dangling-else)
target_precompile_headers(unit_tests PRIVATE ${common_headers} <gmock/gmock.h> <rapidcheck.h>)
