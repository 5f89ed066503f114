# Somebody else's project, for test_installed.py. With -DURL=... it fetches the book.
cmake_minimum_required(VERSION 3.25)
project(course CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)

if(URL)
  include(FetchContent)
  FetchContent_Declare(cuda_book GIT_REPOSITORY "${URL}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(cuda_book)
else()
  find_package(cuda_book REQUIRED)
endif()
if(CMAKE_BUILD_TYPE OR DEFINED BUILD_TESTING OR NOT CMAKE_CUDA_STANDARD EQUAL 20)
  message(FATAL_ERROR "The book has changed this project's settings.")
endif()

enable_testing()
add_subdirectory(tests)
