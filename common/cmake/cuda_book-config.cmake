# What another project gets from find_package(cuda_book) or FetchContent: book_add_executable(), and
# the headers alone as cuda_book::headers. It adds no chapter or test, and needs no doctest.
cmake_policy(VERSION 3.25)

enable_language(CXX)
include("${CMAKE_CURRENT_LIST_DIR}/Backend.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Programs.cmake")
# In the cache, since book_add_executable() may be called from any folder.
get_filename_component(BOOK_COMMON_DIR "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(BOOK_COMMON_DIR "${BOOK_COMMON_DIR}" CACHE INTERNAL "")
set(BOOK_SIMULATED ${BOOK_SIMULATED} CACHE INTERNAL "")

if(NOT TARGET cuda_book::headers)
  add_library(cuda_book::headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(cuda_book::headers INTERFACE "${BOOK_COMMON_DIR}/include")
  target_compile_features(cuda_book::headers INTERFACE cxx_std_17)
  if(BOOK_SIMULATED)
    add_subdirectory("${BOOK_COMMON_DIR}/simulator" "${CMAKE_BINARY_DIR}/cuda_sim" EXCLUDE_FROM_ALL)
  endif()
endif()
