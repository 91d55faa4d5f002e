cmake_minimum_required(VERSION 3.16)
project(harbour C)

find_package(OpenACC REQUIRED)

add_library(tariffs SHARED tariffs.c)
target_link_libraries(tariffs PUBLIC OpenACC::OpenACC_C)

add_library(fleet STATIC fleet.c scales.c)
target_link_libraries(fleet PUBLIC tariffs)

add_executable(harbour main.c)
target_link_libraries(harbour PRIVATE fleet)
