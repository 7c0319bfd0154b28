# The compilers: C11 is required, C++, Fortran and Python are used where they work.

# IOT_C11
# Sets C11_CFLAGS to what makes $CC speak C11 with atomics and thread-local storage.
AC_DEFUN([IOT_C11], [
AC_CACHE_CHECK([for the $CC option that selects C11], [iot_cv_c11], [
  iot_cv_c11=unsupported
  iot_saved_cflags=$CFLAGS
  for iot_flag in -std=c11 ""; do
    CFLAGS="$iot_flag $iot_saved_cflags"
    AC_COMPILE_IFELSE(
      [AC_LANG_PROGRAM([[#include <stdatomic.h>
                         static _Thread_local atomic_int counter;]],
                       [[return atomic_fetch_add(&counter, 1);]])],
      [iot_cv_c11=${iot_flag:-none needed}; break])
  done
  CFLAGS=$iot_saved_cflags])
AS_CASE([$iot_cv_c11],
  [unsupported], [AC_MSG_ERROR([$CC lacks C11 atomics. Set CC to gcc 4.9, clang 3.6 or later.])],
  [-*], [C11_CFLAGS=$iot_cv_c11])
AC_SUBST([C11_CFLAGS])
])

# IOT_HIDE_FOLDERS
# Sets FOLDER_FLAGS to what keeps the source and build folders' names out of the installed files.
AC_DEFUN([IOT_HIDE_FOLDERS], [
FOLDER_FLAGS="-ffile-prefix-map=`cd "$srcdir" && pwd`=. -ffile-prefix-map=`pwd`=."
IOT_TRY([COMPILE], [$FOLDER_FLAGS], [], [], [], [], [FOLDER_FLAGS=])
AC_SUBST([FOLDER_FLAGS])
])

# IOT_CXX
# Sets the conditional HAVE_CXX and OPENMP_CXXFLAGS. Only tests and examples are in C++.
AC_DEFUN([IOT_CXX], [
AC_LANG_PUSH([C++])
AC_CACHE_CHECK([whether $CXX builds C++11], [iot_cv_cxx],
  [AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <string>]], [[auto s = std::to_string(1);]])],
     [iot_cv_cxx=yes], [iot_cv_cxx=no])])
AC_OPENMP
AC_LANG_POP([C++])
dnl Libtool leaves out a language whose compiler is "no".
AS_IF([test "$iot_cv_cxx" = no], [CXX=no])
AC_SUBST([IOT_HAVE_CXX], [$iot_cv_cxx])
AM_CONDITIONAL([HAVE_CXX], [test "$iot_cv_cxx" = yes])
])

# IOT_FORTRAN
# Sets the conditional HAVE_FORTRAN, FC_MODOUT, FC_MODINC and FOLDER_FCFLAGS.
AC_DEFUN([IOT_FORTRAN], [
AC_ARG_ENABLE([fortran],
  [AS_HELP_STRING([--disable-fortran], [leave out the Fortran module (default: built if FC works)])],
  [], [enable_fortran=auto])
iot_fortran=no
AS_IF([test "$enable_fortran" != no && test -n "$FC"], [
  AC_LANG_PUSH([Fortran])
  AC_MSG_CHECKING([whether $FC builds Fortran 2008])
  AC_LINK_IFELSE([[      program probe
      use, intrinsic :: iso_c_binding
      use, intrinsic :: iso_fortran_env, only: int64
      end]], [iot_fortran=yes])
  AC_MSG_RESULT([$iot_fortran])
  AC_LANG_POP([Fortran])])
AS_IF([test "$iot_fortran" = yes], [
  AC_FC_MODULE_FLAG
  AC_FC_MODULE_OUTPUT_FLAG
  AC_LANG_PUSH([Fortran])
  iot_saved_fcflags=$FCFLAGS FCFLAGS="$FOLDER_FLAGS $FCFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM], [FOLDER_FCFLAGS=$FOLDER_FLAGS])
  FCFLAGS=$iot_saved_fcflags
  AC_LANG_POP([Fortran])])
AC_SUBST([FOLDER_FCFLAGS])
AC_ARG_VAR([WARN_FCFLAGS], [warning flags for the Fortran sources])
AS_CASE([$iot_fortran,$enable_fortran],
  [yes,*], [iot_fortran_status="yes, with $FC"],
  [no,no], [iot_fortran_status="no (--disable-fortran)" FC=no],
  [no,auto], [iot_fortran_status="no (no Fortran 2008 compiler)" FC=no],
  [AC_MSG_ERROR([--enable-fortran was given, but no Fortran 2008 compiler works.
Install one (Debian: gfortran), or name yours with FC=.])])
AC_SUBST([IOT_HAVE_FORTRAN], [$iot_fortran])
AM_CONDITIONAL([HAVE_FORTRAN], [test "$iot_fortran" = yes])
])

# IOT_PYTHON, after LT_INIT
# Sets the conditional HAVE_PYTHON, PYTHON, and pythondir to that Python's folder under the prefix.
AC_DEFUN([IOT_PYTHON], [
AC_ARG_ENABLE([python],
  [AS_HELP_STRING([--disable-python], [leave out the Python module (default: installed if PYTHON works)])],
  [], [enable_python=auto])
iot_python=no
AS_IF([test "$enable_python" = no], [iot_python_status="no (--disable-python)"],
  [test "$enable_shared" = no && test "$IOTIMES_N" != 0],
  [iot_python_status="no (it needs the shared libraries)"],
  [AM_PATH_PYTHON([3.6],
     [iot_python=yes iot_python_status="yes, for Python $PYTHON_VERSION"],
     [iot_python_status="no (no Python 3.6 or later)"])])
AS_IF([test "$iot_python,$enable_python" = no,yes],
  [AC_MSG_ERROR([--enable-python was given, but the Python module cannot be built: ${iot_python_status#no }.
It needs shared libraries, and Python 3.6 or later, which PYTHON= names.])])
AC_SUBST([IOT_HAVE_PYTHON], [$iot_python])
AM_CONDITIONAL([HAVE_PYTHON], [test "$iot_python" = yes])
])

# IOT_KEEP_ERRNO
# Sets ERRNO_CFLAGS. Clang assumes that the allocator leaves errno alone, and so removes the saving
# and restoring of errno around it.
AC_DEFUN([IOT_KEEP_ERRNO], [
ERRNO_CFLAGS=`printf ' -fno-builtin-%s' malloc calloc realloc aligned_alloc free strdup strndup`
IOT_TRY([COMPILE], [$ERRNO_CFLAGS], [], [], [], [], [ERRNO_CFLAGS=])
AC_SUBST([ERRNO_CFLAGS])
])

# IOT_PAD_JUMPS
# Sets JUMP_CFLAGS, in Clang's spelling or GCC's. Intel's Skylake and Cascade Lake do not cache the
# decoded instructions around a jump that touches a 32-byte boundary, and the fast paths have many.
AC_DEFUN([IOT_PAD_JUMPS], [
JUMP_CFLAGS=
for iot_flag in -mbranches-within-32B-boundaries -Wa,-mbranches-within-32B-boundaries; do
  IOT_TRY([COMPILE], [-Werror $iot_flag], [], [#ifndef __x86_64__
#error another processor
#endif], [], [JUMP_CFLAGS=$iot_flag; break])
done
AC_SUBST([JUMP_CFLAGS])
])
