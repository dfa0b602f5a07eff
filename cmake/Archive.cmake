# cpack makes an archive of what cmake --install gives, which works wherever it is unpacked.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME sinter)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

# CPack's source archive would hold the build folders too. `git archive` makes a clean one.
file(REMOVE ${CPACK_SOURCE_OUTPUT_CONFIG_FILE})
