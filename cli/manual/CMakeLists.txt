add_executable(gavel-manual main.cpp manual_page.cpp completions.cpp)
target_link_libraries(gavel-manual PRIVATE gavel_cli)
set_target_properties(gavel-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
gavel_warnings(gavel-manual)

set(manual ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${manual}/gavel.1 ${manual}/gavel.bash ${manual}/_gavel
                   COMMAND gavel-manual ${manual} DEPENDS gavel-manual VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual}/gavel.1)
add_dependencies(manual gavel)
