gavel_library(gavel_cli EXCLUDE "^manual/|^main\\.cpp$")
target_link_libraries(gavel_cli PUBLIC gavel_checker $<TARGET_NAME_IF_EXISTS:gavel_testgen> PRIVATE Boost::program_options)
include(report/assets.cmake OPTIONAL)

add_executable(gavel main.cpp)
target_link_libraries(gavel PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,gavel_cli>")
set_target_properties(gavel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
gavel_warnings(gavel)
