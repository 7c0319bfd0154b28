# shellcheck shell=sh
# Plays the gallery's scenes under `iotimes run`, on a file system whose delays are planted.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"
need_modules
need mpi
have sanitizer && skip_all "the slow file system has no sanitizer"

gallery=$IOT_SRC/tests/gallery
adios2=${IOT_ADIOS2_PREFIXES-}
adios2=${adios2##* }
disk=$PWD/slow.so
$IOT_CC -D_GNU_SOURCE -shared -fPIC -o "$disk" "$IOT_SRC/tests/lib/slow_disk.c" -ldl
[ -z "${IOT_NETCDF-}" ] || $IOT_CC -D_GNU_SOURCE -o netcdf "$gallery/netcdf.c" "-I$IOT_NETCDF/include" \
    "-L$IOT_NETCDF/lib" -lnetcdf "-Wl,-rpath,$IOT_NETCDF/lib" -Wl,--allow-shlib-undefined
head -c 4194304 /dev/zero >input.dat

scenes() {
    grep -v '^#' "$gallery/scenes.txt"
}

# can_play PROGRAM [MARK]
can_play() {
    case ${2-} in
    romio) ldd "$IOT_BUILD/tests/gallery/plain" | grep -q 'libmpi\(ch\)\{0,1\}\.so\.12' || return ;;
    old) ldd "$IOT_BUILD/tests/gallery/hdf5" 2>/dev/null | grep -q 'libhdf5.*\.so\.[12]0[0-9]' || return ;;
    esac
    case $1 in
    netcdf) [ -x netcdf ] ;;
    adios2) [ -x "$adios2/bin/python" ] ;;
    *) [ -x "$IOT_BUILD/tests/gallery/$1" ] ;;
    esac
}

# play PROGRAM SCENE RANKS [fixed] sets $status and $json. A call takes 1 ms, and a megabyte 50.
play() {
    rm -rf iotimes-out out* st*.dat
    launcher=$IOT_MPIEXEC ranks=$3 scene="$2 ${4-}"
    case $1 in
    netcdf) set -- ./netcdf ;;
    adios2) launcher=$adios2/bin/mpiexec && set -- "$adios2/bin/python" -B "$gallery/adios2_scenes.py" ;;
    *) set -- "$IOT_BUILD/tests/gallery/$1" ;;
    esac
    # shellcheck disable=SC2086 # a scene, and perhaps a word
    IOT_MPIEXEC=$launcher run mpi_run "$ranks" env LD_PRELOAD="$disk" SLOW_CALL_US=1000 SLOW_NS=50 \
        "${IOT_COMMAND:-$iotimes}" run "$@" $scene </dev/null
    json=$("$iotimes" report --format json)
}

# found prints the ids of the latest run's findings, or "none".
found() {
    echo "$json" | sed -n 's/.*"id": "\([a-z-]*\)".*/\1/p' | grep . || echo none
}
