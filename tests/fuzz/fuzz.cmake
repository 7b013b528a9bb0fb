option(GAVEL_FUZZ "Build the libFuzzer targets, which need clang" OFF)
set(fuzz_targets units board compare package zip spec checktestdata value)
if(NOT GAVEL_FUZZ)
  # The targets are still compiled, so that a change to a parser cannot break them unseen.
  list(TRANSFORM fuzz_targets REPLACE ".+" "fuzz/\\0.cpp")
  add_library(gavel_fuzz_targets OBJECT ${fuzz_targets})
  target_link_libraries(gavel_fuzz_targets PRIVATE gavel_harness)
  target_compile_options(gavel_fuzz_targets PRIVATE -O0)
  set_target_properties(gavel_fuzz_targets PROPERTIES UNITY_BUILD OFF)
  return()
endif()

# The parsers are compiled again with coverage, and without the rest of the project.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB fuzzed_sources CONFIGURE_DEPENDS
     ${root}/checker/support/*.cpp ${root}/checker/compare/*.cpp
     ${root}/checker/call/*.cpp ${root}/checker/problem/*.cpp
     ${root}/checker/problem/kattis/*.cpp ${root}/checker/grade/scoreboard.cpp
     ${root}/testgen/checktestdata/*.cpp ${root}/testgen/spec/*.cpp
     ${root}/reference/board.cpp ${root}/reference/puzzle.cpp)
list(FILTER fuzzed_sources EXCLUDE REGEX "/(protocols|starter|driver|session|asserts)\\.cpp$")
add_library(gavel_fuzzed STATIC EXCLUDE_FROM_ALL ${fuzzed_sources})
target_include_directories(gavel_fuzzed PUBLIC ${root})
target_compile_definitions(gavel_fuzzed PRIVATE GAVEL_VERSION="${PROJECT_VERSION}")
target_compile_options(gavel_fuzzed PUBLIC -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_libraries(gavel_fuzzed PUBLIC fmt::fmt yaml-cpp::yaml-cpp pugixml::pugixml PkgConfig::archive PkgConfig::sodium
                      PkgConfig::gmpxx PkgConfig::re2)

foreach(name IN LISTS fuzz_targets)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz/${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE gavel_fuzzed)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
endforeach()
