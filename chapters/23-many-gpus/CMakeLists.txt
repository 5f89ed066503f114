cmake_minimum_required(VERSION 3.25)
project(many_gpus CXX)
include(../../common/cmake/Book.cmake)
book_chapter(MPI)
