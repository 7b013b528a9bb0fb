function(gavel_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict) # GCC 12 sees overlap in every "text" + string.
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage) # It takes each included .cpp file for a header.
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE -Wno-sign-conversion) # So that -Wconversion means what it does in GCC.
  endif()
  if(GAVEL_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

function(gavel_sanitize target)
  if(GAVEL_SANITIZE)
    target_compile_options(${target} PUBLIC -fsanitize=${GAVEL_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${GAVEL_SANITIZE})
  endif()
endfunction()

# Makes `folder` includable by its path from the project's root, for `target` and whatever links it, and for nothing
# else. That is what makes an include against the layers fail to build.
function(gavel_expose_headers target folder)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
  set(root ${PROJECT_BINARY_DIR}/layers/${target})
  get_filename_component(parent ${root}/${path} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${folder} ${root}/${path} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# A static library of every .cpp file under FOLDER, or else the current folder, but for paths that match EXCLUDE.
function(gavel_library target)
  cmake_parse_arguments(ARG "" "FOLDER;EXCLUDE" "" ${ARGN})
  get_filename_component(top "./${ARG_FOLDER}" ABSOLUTE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${top}/*.cpp)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCLUDE})
  endif()
  add_library(${target} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY GAVEL_LIBRARIES ${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    string(MAKE_C_IDENTIFIER "${target}_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(NOT CMAKE_UNITY_BUILD)
    # Reading these again for each file would take most of the time.
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory> <vector>)
    if(target MATCHES "^gavel_(cli|cluster|server)$")
      target_precompile_headers(${target} PRIVATE <nlohmann/json.hpp>)
    endif()
  endif()
  # The other layers spend their time waiting for programs and files, and -O1 builds them sooner.
  if(NOT target MATCHES "^gavel_(reference|support|compare|spec|checktestdata|infer|boards|shrink|tools|strength)$")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  gavel_expose_headers(${target} ${top})
  gavel_warnings(${target})
  gavel_sanitize(${target})
endfunction()

# Compiles `file` into `target` as `extern const std::string_view gavel::embedded::<name>`.
function(gavel_embed target name file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
  get_filename_component(input ${file} ABSOLUTE)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${input} -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${input} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
