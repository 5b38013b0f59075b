# Tests that compare a benchmark program with its committed baseline. See tare's docs/guides/cdash.md.
#
#   tare_add_perftest(<name>
#     [PROGRAM <target or path>] [ARGS <argument>...] [WORKING_DIRECTORY <folder>]
#     [BASELINE <file>] [RUNS <count>] [ATTEMPTS <count>] [THRESHOLD <percent>]
#     [OPTIONS <flag of tare compare>...])
#
# adds the test <name>_perftest, and the target <name>_baseline, which measures the baseline anew.
# The target tare_baselines measures all baselines, and tare_benchmarks builds all the programs.
# A measurement that fails leaves the old baseline. TareRun.cmake must lie beside this file.
#
#   PROGRAM            defaults to the target <name>.
#   ARGS               are its arguments. The results are its standard output, or the file that {results} stands for.
#   WORKING_DIRECTORY  defaults to the current build folder.
#   BASELINE           defaults to baselines/<name>.json in the current source folder.
#   RUNS               is the number of processes in a measurement, after one that warms up.
#   ATTEMPTS           is how many measurements in a row must fail the gate. The last one is reported.
#   THRESHOLD          is the least change that matters.
#
# The last three default to the TARE_PERFTEST_ variables below. TARE_EXECUTABLE names a tare that is not on the PATH.
#
#   tare_add_perftest(google_bench ARGS --benchmark_out={results} THRESHOLD 5%)
#   tare_add_perftest(catch_bench ARGS --reporter xml OPTIONS --fail-on worse,failed,removed)
#   tare_add_perftest(hpx_bench ARGS --detailed_bench)
#
# The test also fails without a baseline, and if the program fails or gives no results. It leaves its runs, its plots
# and analysis.json in <name>_perftest/ in the build folder. A program that times by the CPU's clock is steadier.
#
# Google Benchmark records the host's name, and tare refuses a baseline from another host. Where like machines have
# changing names, add OPTIONS --environment-override "same pool".
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.22)
  message(FATAL_ERROR "tare's perftests need CMake 3.22, the first to read <CTestMeasurement>")
endif()
cmake_policy(VERSION 3.22)

find_program(TARE_EXECUTABLE tare HINTS ENV GOBIN PATHS "$ENV{HOME}/go/bin" DOC "The tare program")
set(TARE_PERFTEST_RUNS 10 CACHE STRING "How many processes of a benchmark program make one measurement")
set(TARE_PERFTEST_ATTEMPTS 2 CACHE STRING "How many measurements in a row must fail the gate to fail a perftest")
# tare's own 2% is for sides that are measured together. A machine drifts by more between days.
set(TARE_PERFTEST_THRESHOLD "10%" CACHE STRING "The least change that matters; empty leaves it to tare.toml")

function(tare_add_perftest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROGRAM;WORKING_DIRECTORY;BASELINE;RUNS;ATTEMPTS;THRESHOLD" "ARGS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tare_add_perftest(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES ARGS OPTIONS)
  if(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "tare_add_perftest(${name}): ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  endif()
  foreach(key RUNS ATTEMPTS THRESHOLD)
    if(NOT DEFINED arg_${key})
      set(arg_${key} "${TARE_PERFTEST_${key}}")
    endif()
    if(NOT key STREQUAL "THRESHOLD" AND NOT arg_${key} MATCHES "^[1-9][0-9]*$")
      message(FATAL_ERROR "tare_add_perftest(${name}): ${key} is a count from 1, not \"${arg_${key}}\"")
    endif()
  endforeach()
  if(NOT DEFINED arg_BASELINE)
    set(arg_BASELINE "baselines/${name}.json")
  endif()
  cmake_path(ABSOLUTE_PATH arg_BASELINE BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_WORKING_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT TARE_EXECUTABLE)
    message(WARNING "tare was not found, so ${name}_perftest will fail. Set TARE_EXECUTABLE.")
  endif()

  if(NOT TARGET tare_benchmarks)
    add_custom_target(tare_benchmarks)
    add_custom_target(tare_baselines)
  endif()
  if(NOT DEFINED arg_PROGRAM)
    if(NOT TARGET "${name}")
      message(FATAL_ERROR "tare_add_perftest(${name}): no target has that name; add it first, or give PROGRAM")
    endif()
    set(arg_PROGRAM "${name}")
  endif()
  if(TARGET "${arg_PROGRAM}")
    add_dependencies(tare_benchmarks "${arg_PROGRAM}")
    set(arg_PROGRAM "$<TARGET_FILE:${arg_PROGRAM}>")
  endif()

  # Lists reach the script whole in a file, which they would not on a command line.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_perftest")
  set(settings "${folder}/settings$<CONFIG>.cmake")
  set(content "")
  set(arg_NAME "${name}")
  set(arg_TARE "${TARE_EXECUTABLE}")
  set(arg_FOLDER "${folder}")
  set(arg_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}")
  set(arg_LOCK "${CMAKE_BINARY_DIR}/tare.lock")
  foreach(key NAME TARE FOLDER SOURCE LOCK PROGRAM ARGS WORKING_DIRECTORY BASELINE RUNS ATTEMPTS THRESHOLD OPTIONS)
    string(APPEND content "set(${key} [====[${arg_${key}}]====])\n")
  endforeach()
  file(GENERATE OUTPUT "${settings}" CONTENT "${content}")

  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TareRun.cmake")
  add_test(NAME "${name}_perftest" COMMAND "${CMAKE_COMMAND}" "-DSETTINGS=${settings}" -P "${script}")
  set_tests_properties("${name}_perftest" PROPERTIES RUN_SERIAL TRUE LABELS perftest)
  add_custom_target("${name}_baseline"
    COMMAND "${CMAKE_COMMAND}" "-DSETTINGS=${settings}" -DREFRESH=ON -P "${script}"
    COMMENT "Measuring the baseline of ${name}" USES_TERMINAL VERBATIM)
  # No benchmark is measured while another still compiles.
  add_dependencies("${name}_baseline" tare_benchmarks)
  add_dependencies(tare_baselines "${name}_baseline")
endfunction()
