cmake_minimum_required(VERSION 3.15)
project(roman C)

add_library(roman SHARED src/roman.c)
target_include_directories(roman PUBLIC src)

enable_testing()
add_executable(check tests/check.c)
target_link_libraries(check roman)
add_test(NAME one COMMAND check I 1)
add_test(NAME sum COMMAND check XVI 16)
add_test(NAME difference COMMAND check XIV 14)
add_test(NAME nonsense COMMAND check Q -1)
