cmake_minimum_required(VERSION 3.15)
project(words CXX)

find_package(benchmark REQUIRED)
add_library(words STATIC words.cc)
add_executable(words_benchmark words_benchmark.cc)
target_link_libraries(words_benchmark words benchmark::benchmark_main)
