# The baselines and stopwatches that bench.py runs.
add_custom_target(bench_tools)
foreach(tool bare_spawn check_loop print_loop token_loop table_time trivial write_mutants)
  add_executable(bench_${tool} ${tool}.cpp)
  set_target_properties(bench_${tool} PROPERTIES OUTPUT_NAME ${tool} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  add_dependencies(bench_tools bench_${tool})
endforeach()
target_link_libraries(bench_table_time PRIVATE gavel_reference)
target_link_libraries(bench_write_mutants PRIVATE gavel_testgen)
