# Part of rekindle's build, and also a project of its own that uses the installed library.
cmake_minimum_required(VERSION 3.16)
project(two_calls LANGUAGES C)

if(NOT TARGET rekindle::rekindle)
  find_package(rekindle 1 REQUIRED)
endif()
add_executable(two_calls two_calls.c)
target_link_libraries(two_calls PRIVATE rekindle::rekindle)
