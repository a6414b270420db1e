# What the library looks for beside itself, in build/ as in an installation, and `cmake --install`.
set(CMAKE_INSTALL_MESSAGE NEVER)
find_package(Python REQUIRED COMPONENTS Interpreter)
foreach(driver adbc_driver_postgresql adbc_driver_sqlite)
  set(driver_file ${Python_SITELIB}/${driver}/lib${driver}.so)
  file(COPY ${driver_file} DESTINATION ${PROJECT_SOURCE_DIR}/build/lib)
  install(PROGRAMS ${driver_file} DESTINATION lib)
endforeach()

install(DIRECTORY python/recolumn/_spark DESTINATION python/recolumn PATTERN __pycache__ EXCLUDE)

set(own_folder $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
# CMake would pad the path in build/ with empty entries, which load libraries from the current folder.
set_target_properties(library recolumn PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "${own_folder}/../lib;$ENV{CONDA_PREFIX}/lib")
install(TARGETS recolumn DESTINATION bin)
install(TARGETS library EXPORT recolumn LIBRARY DESTINATION lib)
install(DIRECTORY src/ DESTINATION include/recolumn FILES_MATCHING PATTERN *.h)
install(EXPORT recolumn NAMESPACE recolumn:: FILE recolumnConfig.cmake DESTINATION lib/cmake/recolumn)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(recolumnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/recolumnConfigVersion.cmake DESTINATION lib/cmake/recolumn)
