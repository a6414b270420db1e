cmake_minimum_required(VERSION 3.28)
project(retype LANGUAGES CXX)

find_package(recolumn 0.2 REQUIRED)

add_executable(retype retype.cc)
target_link_libraries(retype PRIVATE recolumn::recolumn)
