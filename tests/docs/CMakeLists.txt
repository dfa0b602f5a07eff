function(add_docs_test name)
  add_test(NAME docs.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_${name}.sh ${ARGN})
  set_tests_properties(docs.${name} PROPERTIES LABELS cpu TIMEOUT 300
    SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()

set(libraries $<TARGET_FILE:sinter>)
if(TARGET sinter_mpi)
  list(APPEND libraries $<TARGET_FILE:sinter_mpi>)
  set(mpi_compiler ${MPI_C_COMPILER})
endif()

add_docs_test(code ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${mpi_compiler})
add_docs_test(links)
add_docs_test(api ${libraries})
