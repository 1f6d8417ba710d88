cmake_minimum_required(VERSION 3.20)
project(Doubling LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(LLVM REQUIRED CONFIG)
add_library(Doubling MODULE Doubling.cpp)
target_include_directories(Doubling SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(Doubling PRIVATE -fno-rtti)
endif()

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
