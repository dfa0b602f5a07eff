find_path(CRITERION_INCLUDE_DIR criterion/criterion.h REQUIRED)
find_library(CRITERION_LIBRARY criterion REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(sinter_test_support STATIC ${sources})
target_include_directories(sinter_test_support SYSTEM PUBLIC ${CRITERION_INCLUDE_DIR})
target_link_libraries(sinter_test_support PUBLIC sinter_reference ${CRITERION_LIBRARY} Threads::Threads)
if(SINTER_CUDA)
  target_sources(sinter_test_support PRIVATE support/stencil_kernel.cu)
  target_link_libraries(sinter_test_support PUBLIC CUDA::cudart_static)
endif()

# One program for each folder.
function(add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cu)
  list(FILTER sources EXCLUDE REGEX nvtx_recorder)
  if(NOT SINTER_CUDA)
    list(FILTER sources EXCLUDE REGEX "cu$")
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE sinter_test_support)
endfunction()

set(kernel_cache SINTER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernel-cache)

# Criterion exits with 0 when tests are skipped, so a run that can only skip as a whole says so.
function(add_run folder name label filter)
  add_test(NAME ${folder}.${name} COMMAND test_${folder} --filter ${filter})
  set_tests_properties(${folder}.${name} PROPERTIES LABELS ${label} TIMEOUT 600
    SKIP_REGULAR_EXPRESSION "SKIPPED: " FAIL_REGULAR_EXPRESSION "Tested: 0 "
    ENVIRONMENT "SINTER_SOLVE=$<TARGET_FILE:sinter-solve>;${kernel_cache};${ARGN}")
endfunction()

foreach(folder attention contract core einsum engine factor functors graph multigrid quantized
               ranks reduce reducers slice sparse solvers)
  add_suite(${folder})
  foreach(label cpu gpu)
    add_run(${folder} ${label} ${label} "${label}_!(data)/*")
  endforeach()
endforeach()
target_sources(test_ranks PRIVATE multigrid/problems.c)
target_sources(test_multigrid PRIVATE
  solvers/models.c solvers/system.c ranks/hooks.c ranks/partition.c ranks/team.c)
target_sources(test_factor PRIVATE
  multigrid/assembly.c multigrid/problems.c multigrid/rewrites.c multigrid/solving.c multigrid/spread.c
  solvers/models.c solvers/system.c ranks/hooks.c ranks/partition.c ranks/team.c)
target_sources(test_ranks PRIVATE reduce/trial.c)
target_sources(test_engine PRIVATE $<TARGET_OBJECTS:sinter> contract/trial.c)
target_link_libraries(test_engine PRIVATE
  $<$<BOOL:${SINTER_CUDA}>:CUDA::cudart_static>
  $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB> sinter_amd ${CMAKE_DL_LIBS})
set_target_properties(test_engine PROPERTIES LINKER_LANGUAGE C)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME engine.inlined
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/engine/check_inlined.sh $<TARGET_FILE:sinter>)
  set_tests_properties(engine.inlined PROPERTIES LABELS cpu)
endif()
foreach(label cpu gpu)
  add_run(solvers ${label}.public_matrices ${label} "${label}_data/*")
  add_run(factor ${label}.public_matrices ${label} "${label}_data/*")
  add_run(reduce ${label}.portable ${label} "${label}_same_bits/as_recorded" SINTER_PORTABLE=1)
  add_run(reducers ${label}.portable ${label} "${label}_same_bits/as_recorded" SINTER_PORTABLE=1)
  add_run(contract ${label}.portable ${label} "${label}_oracle/*@(f16|f32|f64)" SINTER_PORTABLE=1)
  add_run(attention ${label}.portable ${label} "${label}_attention/matches*" SINTER_PORTABLE=1)
  add_run(quantized ${label}.portable ${label} "${label}_oracle/*" SINTER_PORTABLE=1)
  add_run(slice ${label}.portable ${label} "${label}_copy/@(moves_images|promotes)*" SINTER_PORTABLE=1)
  add_run(sparse ${label}.portable ${label} "${label}_product/matches*" SINTER_PORTABLE=1)
  add_run(solvers ${label}.portable ${label} "${label}_cg/converges*" SINTER_PORTABLE=1)
  add_run(factor ${label}.portable ${label} "${label}_same_bits/*" SINTER_PORTABLE=1)
  add_run(multigrid ${label}.portable ${label} "${label}_same_bits/as_recorded" SINTER_PORTABLE=1)
endforeach()

add_run(quantized cpu.avx2 cpu "cpu_oracle/*" SINTER_NO_AVX512=1)
add_run(attention cpu.avx2 cpu "cpu_attention/matches*" SINTER_NO_AVX512=1)
add_run(graph gpu.host_loops gpu "gpu_*/*" SINTER_HOST_LOOPS=1)
add_run(solvers gpu.host_loops gpu "gpu_@(cg|callbacks)/*" SINTER_HOST_LOOPS=1)
add_run(factor gpu.host_loops gpu "gpu_@(each_kind|automatic)/*" SINTER_HOST_LOOPS=1)
add_run(multigrid gpu.host_loops gpu "gpu_@(alone|automatic)/*" SINTER_HOST_LOOPS=1)

function(add_peers_test label)
  add_test(NAME einsum.peers.${label}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/einsum/with_packages.sh ${CMAKE_CURRENT_BINARY_DIR}/einsum-python
            ${CMAKE_CURRENT_SOURCE_DIR}/einsum/test_peers.py $<TARGET_FILE:sinter> ${ARGN})
  set_tests_properties(einsum.peers.${label} PROPERTIES LABELS ${label} TIMEOUT 300
    RESOURCE_LOCK einsum-python SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()
add_peers_test(cpu cpu:1)
add_peers_test(gpu cuda Values)

add_subdirectory(tour)
add_subdirectory(faults)
add_subdirectory(threads)

add_suite(io)
add_run(io cpu cpu "!(mtx_public)/*")
add_run(io cpu.public_matrices cpu "mtx_public/*")
add_suite(cli)
add_run(cli cpu cpu "*/*")
add_dependencies(test_cli sinter-solve)
target_sources(test_cli PRIVATE multigrid/elasticity.c multigrid/problems.c)
add_suite(limits)
add_run(limits cpu cpu "*/*")
add_dependencies(test_limits sinter-solve)
target_sources(test_limits PRIVATE cli/command.c)
target_compile_definitions(test_limits PRIVATE
  C_COMPILER="${CMAKE_C_COMPILER}" INCLUDE_DIRECTORY="${PROJECT_SOURCE_DIR}/include")
add_subdirectory(fuzz)

if(SINTER_CUDA)
  add_library(nvtx_recorder MODULE cuda/nvtx_recorder.c)
  target_link_libraries(nvtx_recorder PRIVATE sinter_settings CUDA::toolkit)
  add_suite(cuda)
  target_sources(test_cuda PRIVATE quantized/chain.c)
  add_dependencies(test_cuda nvtx_recorder)
  target_link_libraries(test_cuda PRIVATE sinter_tour CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_definitions(test_cuda PRIVATE NVTX_RECORDER="$<TARGET_FILE:nvtx_recorder>")
  add_run(cuda cpu cpu "cpu_*/*")
  add_run(cuda gpu gpu "gpu_!(memory|lost)/*")
  # A process whose kernel faults while others use the GPU can hang.
  add_run(cuda gpu.lost gpu "gpu_lost/*" CRITERION_JOBS=1)
  # One of these takes all of the GPU's memory for a moment, so nothing runs beside any of them.
  add_run(cuda gpu.memory gpu "gpu_memory/*" CRITERION_JOBS=1)
  set_tests_properties(cuda.gpu.memory cuda.gpu.lost PROPERTIES RUN_SERIAL ON)
endif()

function(add_script name label script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/${script}
           ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 300
    SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()
add_script(package.install cpu check_install.sh)
add_script(package.archive cpu check_archive.sh ${CMAKE_CPACK_COMMAND})
add_script(package.fetch_content cpu check_fetch_content.sh ${SINTER_WERROR})
set_tests_properties(package.fetch_content PROPERTIES TIMEOUT 1200) # it builds the library again
add_script(package.functors.cpu cpu check_functors.sh cpu)
add_script(package.functors.gpu gpu check_functors.sh cuda)
add_script(package.examples.cpu cpu check_examples.sh cpu ${CMAKE_CUDA_COMPILER})
add_script(package.examples.gpu gpu check_examples.sh cuda ${CMAKE_CUDA_COMPILER})
add_script(package.missed_gpu cpu check_missed_gpu.sh)
if(SINTER_CUDA)
  add_script(package.architectures cpu check_architectures.sh ${CMAKE_CPACK_COMMAND} ${CMAKE_CUDA_COMPILER})
  add_script(package.fast_parent cpu check_fast_parent.sh ${CMAKE_CUDA_COMPILER})
  if(CUDA_nvrtc_LIBRARY)
    add_script(package.nvrtc cpu check_nvrtc.sh ${CUDA_nvrtc_LIBRARY})
  endif()
endif()

if(TARGET sinter_mpi)
  include(mpi/launcher/Launcher.cmake)
  add_subdirectory(mpi)
  add_script(package.mpi.cpu cpu check_mpi.sh cpu ${mpi_launcher} ${MPI_C_COMPILER})
  add_script(package.mpi.gpu gpu check_mpi.sh cuda ${mpi_launcher} ${MPI_C_COMPILER})
  set_tests_properties(package.mpi.cpu package.mpi.gpu PROPERTIES RESOURCE_LOCK mpirun)
endif()

add_subdirectory(fortran)
add_subdirectory(python)
if(TARGET sinter_sundials)
  add_subdirectory(sundials)
endif()
add_subdirectory(encoder)
add_subdirectory(abi)
add_subdirectory(docs)

add_test(NAME report.script COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/report/test_report.py)
add_test(NAME layers.script COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/layers/test_layers.py)
set_tests_properties(report.script layers.script PROPERTIES LABELS cpu TIMEOUT 60)
