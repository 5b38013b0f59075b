# Configures and builds a project, runs its perftests, and submits to CDash. See tare's docs/guides/cdash.md.
#
#   ctest -V -S TareDashboard.cmake -DCTEST_SOURCE_DIRECTORY=. -DCTEST_BINARY_DIRECTORY=build
#     -DCTEST_SUBMIT_URL=ADDRESS
#
# Without an address nothing is sent, whatever CTestConfig.cmake says. A step that fails is still submitted,
# and fails the script. A token in the environment variable CDASH_TOKEN is sent with the submission,
# and kept from the build and the tests. These can be set with -D too:
#
#   CTEST_SITE, CTEST_BUILD_NAME  the names by which CDash follows a history (the host's name; perftests-Release)
#   CTEST_CONFIGURATION_TYPE      the build type (Release)
#   CTEST_CMAKE_GENERATOR         the generator (the build folder's, $CMAKE_GENERATOR, Ninja or Unix Makefiles)
#   CTEST_SUBMIT_RETRY_COUNT      how often a submission is tried again (2)
#   TARE_CONFIGURE_OPTIONS        arguments for cmake, joined by ;
#   TARE_DASHBOARD_MODEL          Experimental (the default), Continuous or Nightly
cmake_minimum_required(VERSION 3.22)

foreach(variable CTEST_SOURCE_DIRECTORY CTEST_BINARY_DIRECTORY)
  if("${${variable}}" STREQUAL "")
    message(FATAL_ERROR "Name the folder with -D${variable}=PATH")
  endif()
  get_filename_component(${variable} "${${variable}}" ABSOLUTE)
endforeach()

macro(default variable value)
  if("${${variable}}" STREQUAL "")
    set(${variable} "${value}")
  endif()
endmacro()

cmake_host_system_information(RESULT host QUERY HOSTNAME)
default(CTEST_SITE "${host}")
default(CTEST_CONFIGURATION_TYPE Release)
default(CTEST_BUILD_NAME "perftests-${CTEST_CONFIGURATION_TYPE}")
default(TARE_DASHBOARD_MODEL Experimental)
# A build folder cannot change its generator.
if(EXISTS "${CTEST_BINARY_DIRECTORY}/CMakeCache.txt")
  file(STRINGS "${CTEST_BINARY_DIRECTORY}/CMakeCache.txt" generator REGEX "^CMAKE_GENERATOR:INTERNAL=")
  string(REPLACE "CMAKE_GENERATOR:INTERNAL=" "" generator "${generator}")
  default(CTEST_CMAKE_GENERATOR "${generator}")
endif()
default(CTEST_CMAKE_GENERATOR "$ENV{CMAKE_GENERATOR}")
find_program(ninja ninja)
if(ninja)
  default(CTEST_CMAKE_GENERATOR Ninja)
endif()
default(CTEST_CMAKE_GENERATOR "Unix Makefiles")

# ctest_start reads the project's CTestConfig.cmake, whose address may be someone else's dashboard.
set(address "${CTEST_SUBMIT_URL}")
# The build and the benchmarks have no use for the token, and their output is published.
set(authorization "")
if(NOT "$ENV{CDASH_TOKEN}" STREQUAL "")
  set(authorization HTTPHEADER "Authorization: Bearer $ENV{CDASH_TOKEN}")
  unset(ENV{CDASH_TOKEN})
endif()

set(failed "")
set(parts "")
macro(check step)
  list(APPEND parts ${step})
  if(NOT status EQUAL 0 OR NOT error EQUAL 0)
    list(APPEND failed ${step})
  endif()
endmacro()

ctest_start("${TARE_DASHBOARD_MODEL}")
find_program(CTEST_GIT_COMMAND git)
if(CTEST_GIT_COMMAND AND EXISTS "${CTEST_SOURCE_DIRECTORY}/.git")
  # This records the commit, and leaves the working tree as it is.
  set(CTEST_UPDATE_VERSION_ONLY ON)
  ctest_update(CAPTURE_CMAKE_ERROR error)
  list(APPEND parts Update)
endif()

ctest_configure(OPTIONS "-DCMAKE_BUILD_TYPE=${CTEST_CONFIGURATION_TYPE};${TARE_CONFIGURE_OPTIONS}" RETURN_VALUE status CAPTURE_CMAKE_ERROR error)
check(Configure)
if(NOT failed)
  ctest_build(TARGET tare_benchmarks RETURN_VALUE status CAPTURE_CMAKE_ERROR error)
  check(Build)
endif()
# After a failed build, the programs of an earlier one would be measured.
if(NOT failed)
  ctest_test(INCLUDE "_perftest$" RETURN_VALUE status CAPTURE_CMAKE_ERROR error)
  check(Test)
endif()

if(address STREQUAL "")
  message("Nothing was submitted, since CTEST_SUBMIT_URL is not set.")
else()
  default(CTEST_SUBMIT_RETRY_COUNT 2)
  # PARTS leaves out what an earlier run of the same tag wrote. QUIET keeps the token out of a verbose log.
  ctest_submit(PARTS ${parts} Done SUBMIT_URL "${address}" ${authorization}
    RETRY_COUNT ${CTEST_SUBMIT_RETRY_COUNT} RETRY_DELAY 5 RETURN_VALUE status CAPTURE_CMAKE_ERROR error QUIET)
  check(Submit)
endif()
if(failed)
  list(JOIN failed ", " failed)
  message(FATAL_ERROR "These steps failed: ${failed}")
endif()
