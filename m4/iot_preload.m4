# What the wrappers for unedited programs need to know.

# IOT_PRELOAD, after LT_INIT
# Sets the conditional HAVE_PRELOAD, or else IOT_UNTRACED to the reason. Defines IOT_MPI_SONAMES,
# and what MPI has of version 4: IOT_MPI_HAS_4_REQUESTS and IOT_MPI_HAS_LARGE_COUNTS.
AC_DEFUN([IOT_PRELOAD], [
AC_REQUIRE([IOT_FLAG_FUNCTIONS])
# The wrappers pass every argument on as one machine word, and MPI_Offset and hid_t have 64 bits.
IOT_TRY([COMPILE], [], [], [_Static_assert(sizeof(void *) == 8, "");], [],
  [IOT_UNTRACED=], [IOT_UNTRACED="it needs a 64-bit system"])
AS_IF([test "$enable_shared" = no], [IOT_UNTRACED="this build has no shared libraries"])
AS_IF([test "$IOTIMES_N" = 0],
  [IOT_UNTRACED="the tracer is compiled out of this build (configure it with --enable-io-times=N)"])
AS_IF([test -z "$IOT_UNTRACED"], [iot_preload_status=yes],
  [iot_preload_status="no (${IOT_UNTRACED%% (*})"])
AC_DEFINE_UNQUOTED([IOT_UNTRACED], ["$IOT_UNTRACED"], [Why iotimes run traces nothing, or empty.])
AM_CONDITIONAL([HAVE_PRELOAD], [test -z "$IOT_UNTRACED"])

AS_IF([test "$iot_mpi" = yes], [
  # MPI_VERSION does not tell: Open MPI 5 says 3, and has the first kind.
  IOT_TRY([COMPILE], [$MPI_CFLAGS], [], [#include <mpi.h>
    enum { SIZE = sizeof &MPI_Isendrecv + sizeof &MPI_Allreduce_init + sizeof &MPI_Psend_init };], [],
    [AC_DEFINE([IOT_MPI_HAS_4_REQUESTS], [1],
      [MPI has MPI_Isendrecv, persistent collectives and partitioned communication.])])
  IOT_TRY([COMPILE], [$MPI_CFLAGS], [], [#include <mpi.h>
    enum { SIZE = sizeof &MPI_Send_c + sizeof &MPI_File_write_c };], [],
    [AC_DEFINE([IOT_MPI_HAS_LARGE_COUNTS], [1], [MPI has the calls that end in _c.])])

  AC_MSG_CHECKING([for the shared libraries of MPI])
  iot_saved_libs=$LIBS iot_sonames=
  LIBS="$MPI_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_CALL([], [PMPI_Init])],
    [iot_sonames=`$OBJDUMP -p conftest$EXEEXT 2>&AS_MESSAGE_LOG_FD |
      sed -n 's/^ *NEEDED *\(.*mpi\)/\1/p'`])
  LIBS=$iot_saved_libs
  iot_sonames=`echo $iot_sonames`
  AC_MSG_RESULT([${iot_sonames:-none}])
  AC_SUBST([MPI_SONAMES], [$iot_sonames])
  AC_DEFINE_UNQUOTED([IOT_MPI_SONAMES], ["$iot_sonames"],
    [The names under which a program loads this MPI, split by spaces.])])
])
