# The target `dist` makes the archive and a .deb. Their program is the usual object files, linked a second time with
# the static form of each library. packaging/dist.py ships the libraries that have none beside it.
set(portable_libraries)
set(portable_lacks)
foreach(name boost_program_options yaml-cpp pugixml sqlite3 md4c csv nats ${archive_STATIC_LIBRARIES} ${gmpxx_STATIC_LIBRARIES}
        ${re2_STATIC_LIBRARIES} ${seccomp_STATIC_LIBRARIES} ${sodium_STATIC_LIBRARIES} ${utf8proc_STATIC_LIBRARIES})
  if(NOT name MATCHES "^(m|dl|rt|pthread|atomic)$") # The compiler adds these.
    unset(library)
    find_library(library NAMES lib${name}.a ${name} NO_CACHE)
    if(library)
      list(APPEND portable_libraries ${library})
    else()
      list(APPEND portable_lacks lib${name})
    endif()
  endif()
endforeach()
find_path(XML_INCLUDE_DIR libxml/xmlversion.h PATH_SUFFIXES libxml2)
if(NOT XML_INCLUDE_DIR)
  list(APPEND portable_lacks "libxml2's headers")
endif()
if(NOT TARGET gavel_cluster)
  list(APPEND portable_lacks "a build with --queue")
endif()
if(GAVEL_SANITIZE)
  list(APPEND portable_lacks "a build without sanitizers")
endif()
if(portable_lacks)
  list(JOIN portable_lacks ", " portable_lacks)
  message(STATUS "The archive and its test are left out: they need ${portable_lacks}")
  add_custom_target(dist COMMAND ${CMAKE_COMMAND} -E echo "The archive needs ${portable_lacks}; see docs/install.md"
                         COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  return()
endif()

add_executable(gavel-portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:gavel> packaging/portable/fmt.cpp
               packaging/portable/newer_glibc.cpp packaging/portable/without_icu.cpp)
target_include_directories(gavel-portable SYSTEM PRIVATE ${XML_INCLUDE_DIR}
                           $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
gavel_warnings(gavel-portable)
add_dependencies(gavel-portable gavel)

# By file, as a layer's target would bring its shared libraries along.
get_property(layers GLOBAL PROPERTY GAVEL_LIBRARIES)
list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_FILE:\\1>")
target_link_libraries(gavel-portable PRIVATE -Wl,--start-group ${layers} ${portable_libraries} -Wl,--end-group)
# The old kind of search path also holds for the shipped libraries' own needs, and comes before LD_LIBRARY_PATH.
target_link_options(gavel-portable PRIVATE -static-libstdc++ -static-libgcc -s LINKER:--gc-sections,--disable-new-dtags
                    LINKER:-Map,${PROJECT_BINARY_DIR}/portable/gavel.map)
target_link_options(gavel-helper PRIVATE LINKER:-Map,${PROJECT_BINARY_DIR}/portable/gavel-helper.map)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/portable)
set_target_properties(gavel-portable PROPERTIES OUTPUT_NAME gavel RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/portable
                      UNITY_BUILD OFF BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib/gavel)

add_custom_target(dist COMMAND python3 ${PROJECT_SOURCE_DIR}/packaging/dist.py ${PROJECT_BINARY_DIR} --deb USES_TERMINAL VERBATIM)
add_dependencies(dist gavel-portable manual)
