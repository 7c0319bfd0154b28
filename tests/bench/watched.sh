#!/bin/sh
# What `iotimes run` adds to small calls and to whole programs, with a further column for each
# library in $COMPARE. An argument chooses the rows whose titles match it.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"
chosen=${1-}
latest=1/iotimes-out/latest
missed=0
export iotimes="${IOT_COMMAND:-$iotimes}" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

# row TITLE TARGET MEASURE COMMAND fails if it is not chosen. The target is - if there is none.
row() {
    title=$1 target=$2 measure=$3 command=$4
    echo "$title" | grep -q -- "$chosen" || return
    rm -rf [0-9]
    set -- "exec $command" "exec \"\$iotimes\" run $command"
    for library in ${COMPARE-}; do
        set -- "$@" "LD_PRELOAD='$library' exec $command"
    done
    "$IOT_BUILD/tests/bench/turns" "$measure" "$@" >figures || exit 1
    title=$title awk -v target="$target" -f "$IOT_SRC/tests/bench/row.awk" figures || missed=1
}

# calls TITLE TARGET WORK COLUMN ROW times a work of ./work. The summary must have every call in
# that row: in its column `calls`, or with 64 for each in `bytes`.
calls() {
    row "$1" "$2" calls "../work $3" || return 0
    made=$(cat 1/made.log) counted=$(total "$5" "$4")
    [ "$4" = calls ] || counted=$((counted / 64))
    [ "$counted" -ge "$made" ] && return
    echo "only $counted of those $made calls were counted"
    exit 1
}

# build NAME FLAG... makes ./work.
build() {
    build_source=$IOT_SRC/tests/bench/work/$1.c
    shift
    $IOT_CC -O2 -D_GNU_SOURCE -pthread -o work "$build_source" "$IOT_SRC/tests/bench/work/main.c" \
        "$IOT_SRC/tests/bench/measure.c" "$@" -Wl,--allow-shlib-undefined || exit 1
}

# build_in PREFIX NAME LIBRARY
build_in() {
    build "$2" "-I$1/include" "-L$1/lib" "-Wl,-rpath,$1/lib" "$3"
}

heading() {
    printf '%-52s %8s %8s' "$1" target iotimes
    for library in ${COMPARE-}; do printf ' %s' "$(basename "$library")"; done
    echo
}

heading "clocks added to a 64-byte call"
build plain
calls "pwrite" 2 pwrite calls 'api,data,posix write'
calls "pwrite, in a program that has no other thread" - 'pwrite alone' calls 'api,data,posix write'
calls "pread" 2 pread calls 'api,data,posix read'
calls "fwrite, buffered" 0.7 fwrite bytes file,data,flush
calls "fread, buffered" 0.7 fread bytes file,data,read
calls "open and close" 30 open calls 'api,data,posix close'

# shellcheck disable=SC2086 # lists of flags
if have mpi; then
    build mpi $IOT_MPI_CFLAGS $IOT_MPI_LIBS
    calls "MPI_Test" 1.5 test calls mpi,request,total
    calls "MPI_File_write_at, with its pwrite" 4 write calls 'api,data,posix write'
    calls "MPI_File_read_at, with its pread" 4 read calls 'api,data,posix read'
fi

# shellcheck disable=SC2086
if have hdf5; then
    build hdf5 $IOT_HDF5_CFLAGS $IOT_MPI_CFLAGS $IOT_HDF5_LIBS $IOT_MPI_LIBS
    calls "H5Dwrite with a selection" 2.5 one bytes job,,output
    calls "H5Dwrite, 100 datasets in turn" 2.5 many bytes job,,output
    calls "H5Dwrite under an openPMD name" 2.5 field bytes field,aa,flush
    calls "H5Dwrite, 10 records of a species in turn" 2.5 species bytes species,e,flush
    calls "H5Dread with a selection" 2.5 read bytes dataset,/aa,read
fi

if [ -n "${IOT_NETCDF-}" ]; then
    build_in "$IOT_NETCDF" netcdf -lnetcdf
    calls "nc_put_vara, classic" 5 classic bytes dataset,/u,flush
    calls "nc_put_vara, netCDF-4, with its H5Dwrite" 5 on-hdf5 bytes dataset,/u,flush
    calls "nc_get_vara, classic" 5 get bytes dataset,/u,read
fi

if [ -n "${IOT_ADIOS2_PREFIXES-}" ]; then
    build_in "${IOT_ADIOS2_PREFIXES##* }" adios2 -ladios2_c
    calls "ADIOS2 Put, with its step" 5 put bytes dataset,u,flush
fi

# program TITLE TARGET COMMAND times one that must be seen to write.
program() {
    row "$1" "$2" process "$3 >/dev/null" || return 0
    [ "$(total job,,output bytes)" -gt 0 ] || exit 1
}

heading "percent of processor time added"
sed 's/^run 20/run 1000/; s/ 5 melt/ 100 melt/' "$IOT_SRC/tests/files/melt.lmp" >melt.lmp
sed 's/^max_step.*/max_step = 200/; s/^plot.intervals.*/plot.intervals = 20/' \
    "$IOT_SRC/tests/files/plasma.warpx" >plasma.warpx
have "$IOT_LAMMPS" && program "LAMMPS, 1,000 steps and 10 text dumps" 1 "$IOT_LAMMPS -in ../melt.lmp -var mode text"
have "$IOT_WARPX" && program "WarpX, 200 steps, 11 plots and 2 checkpoints" 1 "$IOT_WARPX ../plasma.warpx"
cat >copies.sh <<'SCRIPT'
for name in $(seq 1000 | tr 0-9 a-j); do cp ../melt.lmp "$name"; done
SCRIPT
program "a script that runs cp 1,000 times" - "sh ../copies.sh"
python=${IOT_H5PY_PYTHONS##* }
if "$python" -c 'import numpy, h5py' 2>/dev/null; then
    row "Python imports numpy and h5py" 5 process "$python -c 'import numpy, h5py' 2>/dev/null"
fi
exit $missed
