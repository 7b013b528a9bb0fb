# gavel finds its parts from its own place, so these folders are fixed under the prefix and the prefix can be moved.
set_target_properties(gavel PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # For libraries outside the system's folders.
install(TARGETS gavel DESTINATION bin)
install(TARGETS gavel-helper DESTINATION libexec/gavel)
install(FILES checker/language/languages.yaml checker/language/warm_server.py checker/language/warm_modules.py
  checker/language/warm_main.py packaging/apparmor-profile
        packaging/gavel.schema.json
        DESTINATION share/gavel)
install(DIRECTORY checker/language/compile DESTINATION share/gavel)
install(DIRECTORY problems DESTINATION share/gavel PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/manual/gavel.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/manual/gavel.bash DESTINATION share/bash-completion/completions RENAME gavel)
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
install(FILES ${PROJECT_BINARY_DIR}/manual/_gavel DESTINATION share/zsh/vendor-completions)
install(FILES ${PROJECT_BINARY_DIR}/manual/_gavel DESTINATION share/zsh/site-functions)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/gavel)
install(FILES LICENSE DESTINATION share/doc/gavel RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/gavel)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gavel)
set(CPACK_PACKAGE_CONTACT "The Gavel authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "judge for programming problems")
set(CPACK_PACKAGE_DESCRIPTION "Gavel generates test data, grades submissions in a sandbox that needs no\nroot, and stress-tests solutions.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++") # The bundled problems' validators are built on first use.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, pypy3, rustc, nats-server")
include(CPack)
