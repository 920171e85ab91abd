# Run by CPack on the staged files: adds and compresses what Debian's policy asks for.
set(staged ${CPACK_TEMPORARY_INSTALL_DIRECTORY})
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(component program library)
    string(TOUPPER ${component} key)
    set(package ${CPACK_DEBIAN_${key}_PACKAGE_NAME})
    set(documents ${staged}/${component}/usr/share/doc/${package})
    file(CONFIGURE OUTPUT ${documents}/changelog CONTENT
"${package} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * See /usr/share/doc/hebbench/CHANGELOG.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
    file(COPY ${CMAKE_CURRENT_LIST_DIR}/../desktop/copyright DESTINATION ${documents}
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    file(CHMOD ${documents}/changelog PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    file(GLOB manPages ${staged}/${component}/usr/share/man/man1/*.1)
    execute_process(COMMAND gzip -9n ${documents}/changelog ${manPages} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
