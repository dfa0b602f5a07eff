# With no build type, Sinter is still optimized. A parent project's settings stay as they are.
if(CMAKE_BUILD_TYPE OR CMAKE_CONFIGURATION_TYPES)
  return()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
else()
  message(STATUS "Sinter: there is no build type, so Sinter's own files get the Release flags. "
                 "Files of yours that define functors need optimization too.")
  # These last only in this folder. The parent's flags come second, so an -O of its own wins.
  string(PREPEND CMAKE_C_FLAGS "${CMAKE_C_FLAGS_RELEASE} ")
  string(PREPEND CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS_RELEASE} ")
endif()
