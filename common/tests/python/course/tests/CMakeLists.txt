book_add_executable(right SOURCES scale_test.cu LIBRARIES cuda_book::headers)
add_test(NAME right COMMAND right)
add_test(NAME wrong COMMAND right overrun)
