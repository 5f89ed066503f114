cmake_minimum_required(VERSION 3.25)
project(sparse CXX)
include(../../common/cmake/Book.cmake)
book_chapter(BENCH_LIBRARIES CUDA::cusparse)
