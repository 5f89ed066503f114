cmake_minimum_required(VERSION 3.25)
project(scan CXX)
include(../../common/cmake/Book.cmake)
book_chapter()
