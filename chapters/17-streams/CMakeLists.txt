cmake_minimum_required(VERSION 3.25)
project(streams CXX)
include(../../common/cmake/Book.cmake)
book_chapter()
