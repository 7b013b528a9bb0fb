include(GoogleTest)

add_library(gavel_harness STATIC harness/harness.cpp harness/main.cpp)
gavel_expose_headers(gavel_harness ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gavel_harness PUBLIC gavel_cli GTest::gmock rapidcheck)
set_source_files_properties(harness/harness.cpp PROPERTIES COMPILE_DEFINITIONS GAVEL_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(gavel_harness PUBLIC -O0) # Tests spend their time in other programs, and this halves the build.
# Reading these again for each folder would take a third of the time. clang-tidy cannot read what GCC precompiles.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_BUILD_TYPE STREQUAL "Lint")
  target_precompile_headers(gavel_harness PRIVATE <gmock/gmock.h> <fmt/format.h> <nlohmann/json.hpp> <filesystem> <thread>)
endif()
get_target_property(precompiled gavel_harness PRECOMPILE_HEADERS)

# Each folder that holds *_test.cpp files is one program, named after it: checker/sandbox gives test_checker_sandbox.
# They stand beside bin/, so that they find the helper and the bundled problems as gavel does.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(file IN LISTS test_files)
  get_filename_component(folder ${file} DIRECTORY)
  string(REPLACE "/" "_" target "test_${folder}")
  if((folder MATCHES "^cluster" AND NOT TARGET gavel_cluster) OR (folder STREQUAL "dist" AND NOT TARGET gavel-portable))
    continue()
  endif()
  if(NOT TARGET ${target})
    add_executable(${target})
    target_link_libraries(${target} PRIVATE gavel_harness)
    if(precompiled)
      target_precompile_headers(${target} REUSE_FROM gavel_harness)
    endif()
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_dependencies(${target} gavel)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
  endif()
  target_sources(${target} PRIVATE ${file})
endforeach()

if(TARGET test_dist)
  add_dependencies(test_dist gavel-portable manual)
endif()

include(fuzz/fuzz.cmake)
