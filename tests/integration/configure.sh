#!/bin/sh
# configure refuses bad values and missing packages with advice, and builds without any of them.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
need IOT_LARGE

# configure refuses a source tree that is configured itself, so it gets a view without the signs.
mkdir source
for file in "$IOT_SRC"/*; do
    case $file in */config.status | */config.cache) ;; *) ln -s "$file" source/ ;; esac
done
unset MPICC MPIFC MPIEXEC MPI_CFLAGS MPI_LIBS HDF5_CFLAGS HDF5_LIBS CUDA_CFLAGS NVTX_CFLAGS

# It would choose bash, under which it is slower.
export CONFIG_SHELL=/bin/sh

configure() {
    run source/configure --cache-file=/dev/null CC="$IOT_CC" CFLAGS=-O0 "$@"
}

# refuses DESCRIPTION PATTERN OPTION...
refuses() {
    description=$1 pattern=$2
    shift 2
    configure "$@"
    like "$description" "status $status: $(echo "$stderr" | tr '\n' ' ')" "^status 1: .*$pattern"
}

for value in -1 4.5 abc '' '4 ' 1e3 99999999999; do
    refuses "N cannot be '$value'" "bad value '$value' for --enable-io-times=N.*whole number" \
        --enable-io-times="$value"
done

refuses "a space in a path is caught early" "/a b. has a space" --prefix="$PWD/a b"
refuses "MPI that is asked for must be there" "MPI was asked for.*--with-mpi=PREFIX" \
    --with-mpi="$PWD/absent"
refuses "a named wrapper must be there" "MPI was asked for" MPICC=absent-mpicc
refuses "HDF5 needs MPI" "parallel HDF5 needs MPI" --without-mpi --with-hdf5
refuses "CUDA that is asked for must be there" "CUDA was asked for.*--without-cuda" \
    --without-mpi --with-cuda="$PWD/absent"
refuses "NVTX that is asked for must be there" "NVTX was asked for.*--without-nvtx" \
    --without-mpi --without-cuda --with-nvtx="$PWD/absent"

if have mpi; then
    set -- --with-mpi MPI_CFLAGS="$IOT_MPI_CFLAGS" MPI_LIBS="$IOT_MPI_LIBS"
    refuses "HDF5 that is asked for must be there" "no HDF5 was found.*--with-hdf5=PREFIX" \
        "$@" --with-hdf5="$PWD/absent"

    mkdir -p serial/include serial/lib
    printf 'typedef long long hid_t;\nint H5open(void);\n' >serial/include/hdf5.h
    echo 'int H5open(void) { return 0; }' >serial/hdf5.c
    $IOT_CC -shared -fPIC serial/hdf5.c -o serial/lib/libhdf5.so
    refuses "a serial HDF5 will not do" "HDF5 that was found is serial.*parallel HDF5 module" \
        "$@" --with-hdf5="$PWD/serial"

    # The same library, made to look parallel and to need an MPI of its own.
    mv serial foreign
    printf '#include <mpi.h>\n#define H5Pset_fapl_mpio(list, comm, info) H5open()\n' \
        >>foreign/include/hdf5.h
    echo 'int other_mpi(void) { return 0; }' >foreign/mpi.c
    $IOT_CC -shared -fPIC foreign/mpi.c -o foreign/lib/libmpi.so.999
    $IOT_CC -shared -fPIC foreign/hdf5.c -o foreign/lib/libhdf5.so -Wl,--no-as-needed \
        "$PWD/foreign/lib/libmpi.so.999"
    refuses "nor will one for another MPI" "belongs to another MPI" "$@" --with-hdf5="$PWD/foreign"
else
    skip "unsuitable HDF5" "needs mpi"
fi

configure --enable-io-times=010 --without-mpi --without-cuda --without-nvtx --disable-shared \
    CXX=false FC=false
is "a C compiler alone is enough" "$status" 0
like "N is decimal" "$(cat include/iotimes_config.h)" 'MAX_FILES \(10\)'
like "the table gives N" "$stdout" 'tracer +yes, at most 10 trace files'
like "the table says why a part is left out" "$stdout" 'iotimes-dump +no \(parallel HDF5 needs MPI\)'
like "also where the reason is no missing package" "$stdout" 'iotimes run +no .*no shared libraries'

# after_configure OPTION... prints what becomes of an object that is there already.
after_configure() {
    : >src/core/old.o
    configure --without-hdf5 --without-cuda --without-nvtx CXX=false FC=false "$@"
    [ -f src/core/old.o ] && echo "$status kept" || echo "$status removed"
}

if have mpi; then
    # The wrapper keeps its name and changes its answer, as when another module is loaded.
    printf '#!/bin/sh\ncat "%s"\n' "$PWD/answer" >wrapper && chmod +x wrapper
    echo "cc -DFIRST $IOT_MPI_CFLAGS $IOT_MPI_LIBS" >answer
    is "other options remove old objects" "$(after_configure MPICC="$PWD/wrapper")" "0 removed"
    is "the same ones keep them" "$(after_configure MPICC="$PWD/wrapper")" "0 kept"
    echo "cc -DSECOND $IOT_MPI_CFLAGS $IOT_MPI_LIBS" >answer
    is "unless they lead to another MPI" "$(after_configure MPICC="$PWD/wrapper")" "0 removed"
else
    skip "configuring a folder again" "needs mpi"
fi

# The switch is read before any probe, so a failing compiler makes these quick.
for case in :0 --disable-io-times:0 --enable-io-times=0:0 --enable-io-times:1 \
    --enable-io-times=all:-1; do
    # shellcheck disable=SC2086 # no option is no word
    configure ${case%:*} CC=false
    like "'${case%:*}' means N=${case#*:}" "$(cat config.log)" "^IOTIMES_N='${case#*:}'"
done
done_testing
