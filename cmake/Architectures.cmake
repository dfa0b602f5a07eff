# Which GPUs get machine code. Any other compiles Ampere's PTX at its first start, which takes a
# minute or more, and a driver as new as the toolkit.

# The compute capabilities from Ampere on that nvcc knows, as 80;86;...
function(sinter_known_capabilities result)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE listed)
  string(REGEX MATCHALL "[0-9]+" known "${listed}")
  list(FILTER known INCLUDE REGEX "^([89].|...)$")
  set(${result} ${known} PARENT_SCOPE)
endfunction()

# nvidia-smi answers with any driver, and whatever CUDA_VISIBLE_DEVICES says. Where it is missing,
# the program behind nvcc's -arch=native may still answer.
function(sinter_present_capabilities result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    RESULT_VARIABLE failed OUTPUT_VARIABLE listed ERROR_QUIET TIMEOUT 30)
  if(failed)
    execute_process(COMMAND ${CUDAToolkit_BIN_DIR}/__nvcc_device_query
      RESULT_VARIABLE failed OUTPUT_VARIABLE listed ERROR_QUIET TIMEOUT 30)
  endif()
  if(failed)
    set(listed "")
  endif()
  string(REPLACE "." "" listed "${listed}")
  string(REGEX MATCHALL "[0-9]+" present "${listed}")
  set(${result} ${present} PARENT_SCOPE)
endfunction()

# Ampere and Hopper, and the capabilities that follow `result`, as CMAKE_CUDA_ARCHITECTURES has them.
# Code for X.0 runs on every X.Y, but NVIDIA does not promise that for Tegra's 8.7 and 8.8.
function(sinter_architectures_for result)
  sinter_known_capabilities(known)
  set(added)
  foreach(capability IN LISTS ARGN)
    string(REGEX REPLACE ".$" 0 family ${capability})
    if(capability MATCHES "^8[78]$")
      set(family ${capability})
    endif()
    if(family IN_LIST known AND NOT family MATCHES "^[89]0$")
      list(APPEND added ${family}-real)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES added)
  list(SORT added COMPARE NATURAL)
  set(${result} 80 90a-real ${added} PARENT_SCOPE)
endfunction()

option(SINTER_ONE_ARCHITECTURE "Build only for the first GPU that is present, or else for Hopper" OFF)

function(sinter_default_architectures result)
  sinter_present_capabilities(present)
  sinter_architectures_for(architectures ${present})
  if(SINTER_ONE_ARCHITECTURE)
    sinter_known_capabilities(known)
    list(APPEND present 90)
    list(JOIN known | any_known)
    list(FILTER present INCLUDE REGEX "^(${any_known})$")
    list(GET present 0 first)
    string(REGEX REPLACE "^90$" 90a first ${first}) # which has wgmma
    set(architectures ${first}-real)
  endif()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

function(sinter_every_architecture result)
  sinter_known_capabilities(known)
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(REMOVE_ITEM known 87 88 110) # Tegra chips, whose CPU is an Arm
  endif()
  sinter_architectures_for(architectures ${known})
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()
