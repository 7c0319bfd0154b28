# Decides what is built. Each optional dependency has its probe in m4/.
AC_PREREQ([2.69])
AC_INIT([iotimes], [1.0.0])
AC_CONFIG_SRCDIR([include/iotimes.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

IOT_CHECK_FOLDERS
IOT_SWITCH
IOT_RECORD_ARGS

AC_PROG_CC
AC_PROG_AWK
AC_PROG_EGREP
IOT_C11
IOT_KEEP_ERRNO
IOT_PAD_JUMPS
IOT_HIDE_FOLDERS

AC_ARG_VAR([WARN_CFLAGS], [warning flags for the sources, which configure's probes do not get])
AS_IF([test "$GCC" = yes], [: "${WARN_CFLAGS=-Wall -Wextra}"])

AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are required])])
AC_SEARCH_LIBS([clock_gettime], [rt], [], [AC_MSG_ERROR([clock_gettime is required])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen is required])])

AC_ARG_VAR([PKG_CONFIG], [the pkg-config program])
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])
IOT_MPI
IOT_HDF5
IOT_CUDA
IOT_NVTX

AC_PROG_CXX
IOT_CXX
AC_PROG_FC
IOT_FORTRAN
IOT_MPI_FORTRAN
AM_PROG_AR
LT_INIT([pic-only])
# The Fortran compiler adds its own libraries. Libtool would add them again, from a list in which it
# garbles the `-l gfortran` of an MPI wrapper.
postdeps_FC=
AC_SUBST([IOT_HAVE_SHARED], [$enable_shared])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])
IOT_PRELOAD
IOT_PYTHON
AC_CHECK_TOOL([OBJCOPY], [objcopy], [false])

m4_foreach_w([iot_part], [tracer mpi hdf5 nvtx cuda python],
  [AC_DEFINE_UNQUOTED([IOT_]m4_toupper(iot_part)[_STATUS], ["$iot_]iot_part[_status"], [For iotimes info.])
])
IOT_DROP_STALE_BUILD
AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile include/iotimes_config.h tests/lib/facts.sh])
AC_CONFIG_FILES([src/fortran/iotimes.F90])
AC_OUTPUT

cat <<TABLE

iotimes $PACKAGE_VERSION will be installed in $prefix

  tracer                  $iot_tracer_status
  MPI libraries           $iot_mpi_status
  plugin, iotimes-dump    $iot_hdf5_status
  iotimes run             $iot_preload_status
  NVTX ranges             $iot_nvtx_status
  GPU counts              $iot_cuda_status
  Fortran module          $iot_fortran_status
  Python module           $iot_python_status
  C compiler              $CC $CFLAGS
  launcher for the tests  ${MPIEXEC:-none}

TABLE
