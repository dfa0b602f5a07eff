# The wheel's binary files: the module, and beside it libsinter and the parts of SuiteSparse that it
# needs. Only the C library and zlib come from the user's system.

# Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH, and also serves the libraries below.
target_link_options(sinter_python PRIVATE LINKER:--disable-new-dtags)
set_target_properties(sinter_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
install(TARGETS sinter_python DESTINATION sinter_linalg)

# A wheel cannot hold links, so each library is one file, named as it is asked for.
install(CODE [[
  set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/sinter_linalg/lib")
  file(GET_RUNTIME_DEPENDENCIES MODULES "$<TARGET_FILE:sinter_python>"
    PRE_INCLUDE_REGEXES "^lib(sinter|amd|suitesparseconfig)\\.so" PRE_EXCLUDE_REGEXES .
    RESOLVED_DEPENDENCIES_VAR libraries)
  file(MAKE_DIRECTORY "${folder}")
  foreach(library IN LISTS libraries)
    get_filename_component(name "${library}" NAME)
    file(COPY_FILE "${library}" "${folder}/${name}")
    file(RPATH_REMOVE FILE "${folder}/${name}")
  endforeach()

  # SuiteSparse's licence asks that its notice goes where its code does.
  set(notice /usr/share/doc/libsuitesparse-dev/copyright)
  if(libraries MATCHES "/libamd" AND EXISTS ${notice})
    file(COPY_FILE ${notice} "${folder}/SuiteSparse.copyright")
  endif()
]])
