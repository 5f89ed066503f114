cmake_minimum_required(VERSION 3.25)
project(cuda_book CXX)

if(NOT PROJECT_IS_TOP_LEVEL)  # FetchContent or add_subdirectory: the tools, without the chapters.
  set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
  include(common/cmake/cuda_book-config.cmake)
  # A language is enabled only in the scope that has its variables, so the caller needs them.
  get_cmake_property(names VARIABLES)
  foreach(name IN LISTS names)
    if(name MATCHES "^_?CMAKE_.*CUDA" AND NOT "${${name}}" STREQUAL "$CACHE{${name}}")
      set(${name} "${${name}}" PARENT_SCOPE)
    endif()
  endforeach()
  return()
endif()

set(BOOK_WHOLE ON)  # A chapter that is built alone leaves out the tests of common/.
include(common/cmake/Book.cmake)

file(GLOB chapter_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     chapters/*/CMakeLists.txt)
foreach(chapter_file IN LISTS chapter_files)
  cmake_path(GET chapter_file PARENT_PATH chapter_folder)
  add_subdirectory("${chapter_folder}")
endforeach()

book_add_quick_target()

# The package is source, which the project that finds it compiles. A wheel holds the same folders.
install(DIRECTORY common/cmake common/include common/simulator DESTINATION share/cuda_book)
