cmake_minimum_required(VERSION 3.25)
project(tensor_cores CXX)
include(../../common/cmake/Book.cmake)
book_chapter(HOPPER BENCH_LIBRARIES CUDA::cublas)
