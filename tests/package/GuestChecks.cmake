# What a parent project may expect of Sinter. Call note_settings before adding it, and check_guest
# after.

# CMake's and CPack's own variables, as NAME=VALUE, but for those that any subproject in C sets.
function(list_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE|CPACK|BUILD)_")
  list(FILTER names EXCLUDE REGEX "^CMAKE_(CURRENT|MATCH|HAVE|PARENT)_|_DEPRECATED$")
  if(NOT CMAKE_C_COMPILER_LOADED)
    list(FILTER names EXCLUDE REGEX "^CMAKE_C_")
  endif()
  if(SINTER_INSTALL)
    list(FILTER names EXCLUDE REGEX "^CMAKE_INSTALL_[A-Z]+DIR$")
  endif()
  set(settings)
  foreach(name IN LISTS names)
    string(REPLACE ";" " " value "${${name}}")
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${result} ${settings} PARENT_SCOPE)
endfunction()

macro(note_settings)
  list_settings(settings_before)
endmacro()

function(expect_none what)
  if(ARGC GREATER 1)
    message(SEND_ERROR "As a subproject, Sinter ${what}: ${ARGN}")
  endif()
endfunction()

function(check_guest folder)
  list_settings(changed)
  list(REMOVE_ITEM changed ${settings_before})
  expect_none("set the parent's variables" ${changed})

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(REMOVE_ITEM languages C ${LANGUAGE})
  expect_none("enabled languages" ${languages})

  foreach(property TESTS SUBDIRECTORIES)
    get_property(added DIRECTORY ${folder} PROPERTY ${property})
    expect_none("added ${property}" ${added})
  endforeach()

  # Targets and functions are global.
  get_property(names DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  file(GLOB scripts ${folder}/CMakeLists.txt ${folder}/cmake/*.cmake)
  foreach(script IN LISTS scripts)
    file(STRINGS ${script} definitions REGEX "^ *(function|macro)\\(")
    list(TRANSFORM definitions REPLACE ".*\\(" "")
    list(APPEND names ${definitions})
  endforeach()
  list(FILTER names EXCLUDE REGEX "^sinter")
  expect_none("took names without its prefix" ${names})
endfunction()
