cmake_minimum_required(VERSION 3.25)
project(fast_matmul CXX)
include(../../common/cmake/Book.cmake)
book_chapter(BENCH_LIBRARIES CUDA::cublas)
