#!/bin/sh
# On a file system with planted delays, each lands in its API and operation. Lustre's layouts are
# read from it too, and it fails on request. The mount is private, and goes with this process.
if [ -z "${IOT_OWN_MOUNTS-}" ]; then
    for options in -m -rm; do
        if unshare $options true 2>/dev/null; then
            IOT_OWN_MOUNTS=yes exec unshare $options sh "$0"
        fi
    done
fi
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
[ -n "${IOT_OWN_MOUNTS-}" ] || skip_all "needs a mount namespace"
pkg-config --exists fuse3 2>/dev/null || skip_all "needs libfuse3"

# shellcheck disable=SC2046 # a list of flags
$IOT_CC -D_GNU_SOURCE -o slow_fs "$sources/slow_fs.c" $(pkg-config --cflags --libs fuse3) || exit 1
mkdir disk mount
touch disk/ready
(cd disk && exec ../slow_fs "$IOT_SCRATCH/mount") 2>mount.log &
server=$!
leave() {
    leave_status=$?
    kill $server 2>/dev/null
    wait $server
    (exit $leave_status)
    tap_clean_up
}
trap leave EXIT
until [ -f mount/ready ]; do
    kill -0 $server 2>/dev/null || skip_all "cannot mount with FUSE: $(head -n 1 mount.log)"
    sleep 0.05
done

# delayed DESCRIPTION NAME ROW DELAYS expects so many delays in that api row, on average per rank.
delayed() {
    at_least "$1" "$(sum api "$2" "$3" mean_s)" "$(echo "$4" | awk '{ print 0.049 * $1 }')"
}

# adds_up checks that no time of a serial program stands in two layers, or in none.
adds_up() {
    within "and the layers add up to the job's time" "$(sum api '.*' '.*' mean_s)" \
        "$(sum job '' 'output|read' mean_s)" 2
}

# slow_files SCENARIO OPERATION... runs it on a file for each, in which that operation is slow.
slow_files() {
    slow_scenario=$1
    shift
    FILES=$(printf 'mount/slow-%s.dat\n' "$@" | xargs) traced "$programs/operations" "$slow_scenario"
    is "$slow_scenario calls work on it" "$(told)$stderr" 0
}

slow_files posix open write read sync lock close truncate rename unlink
for operation in open write read sync lock close; do
    delayed "a slow $operation is posix $operation" "mount/slow-$operation.dat" "posix $operation" 1
done
delayed "a slow truncate is posix meta" mount/slow-truncate.dat 'posix meta' 1
delayed "a slow rename is posix meta" mount/slow-rename.dat 'posix meta' 1
delayed "and so is a slow unlink" mount/slow-unlink.dat 'posix meta' 1
adds_up
at_least "the write is in phase flush" "$(sum file mount/slow-write.dat flush mean_s)" 0.049
at_least "the open in open" "$(total iteration,,open mean_s)" 0.049
at_least "the sync and the close in close" "$(total iteration,,close mean_s)" 0.098
at_least "the lock and the truncate in setup" "$(sum file 'mount/slow-(lock|truncate).dat' setup mean_s)" 0.098
at_least "and the read is reading" "$(total job,,read mean_s)" 0.049

FILES=mount/data traced "$programs/operations" posix folders
delayed "a slow stat and mkdir are those of names and folders" '[(]names and folders[)]' 'posix meta' 2

slow_files stdio open write read close
delayed "a slow open is stdio open" mount/slow-open.dat 'stdio open' 1
delayed "slow writes are stdio write, in fwrite and in fflush" mount/slow-write.dat 'stdio write' 2
delayed "a slow read is stdio read" mount/slow-read.dat 'stdio read' 1
delayed "a slow close is stdio close" mount/slow-close.dat 'stdio close' 1
adds_up
slow_files buffered write
delayed "the write inside fclose is a write" mount/slow-write.dat 'stdio write' 1

# fails DESCRIPTION SCENARIO FILE RESULTS expects the program to print the results, and one failed dump.
fails() {
    FILES=mount/$3 traced "$programs/operations" "$2"
    is "$1" "$status $stdout $(total job,,output calls bytes) $(total job,,failed calls)" \
        "0 $4 0 0 1"
}
fails "a full disk fails the dump" regardless full.1.dat '-1 0'
fails "so does a close that fails" regardless quota.1.dat '100000 -1'
fails "and an fclose that cannot write" buffered full.1.dat -1

# stripes PATTERN prints what the summary says of its layout.
stripes() {
    sed -n "s|^files,$1,\(stripe_[a-z]*=[^,]*\),.*|\1|p" $latest/summary.csv | sort | xargs | grep . || echo none
}

# asked prints how often each pattern's layout was asked for, and forgets it.
asked() {
    sed 's/$/ 1/' disk/asked | by_pattern | xargs
    rm disk/asked
}

rm -f disk/asked
FILES='mount/plain.1 mount/plain.2 mount/plain.3 mount/composite.1 mount/composite.2 mount/plain-cut mount/none' \
    traced "$programs/operations" regardless
is "a plain layout gives the stripes' count and size" "$(told) $(stripes 'mount/plain.#')" \
    "0 stripe_count=6 stripe_size=4194304"
is "a composite one those of the last component that the file has reached" "$(stripes 'mount/composite.#')" \
    "stripe_count=4 stripe_size=2097152"
is "a layout that is cut short or absent gives none" "$(stripes mount/plain-cut) $(stripes mount/none)" "none none"
is "each pattern is asked once" "$(asked)" "composite.# 1 none 1 plain-cut 1 plain.# 1"
like "and has its file system" "$(cat $latest/summary.csv)" '^files,mount/none,file_system=fuse'
FILES=mount/plain.stream traced "$programs/operations" buffered
is "a stream's file has them too" "$(stripes mount/plain.stream) $(asked)" \
    "stripe_count=6 stripe_size=4194304 plain.stream 1"

if have mpi; then
    for way in shared-file mpi-io own-files; do
        [ $way = own-files ] && pattern='plain.#.dat.rank#' || pattern='plain.#.dat'
        DUMP_NAME=mount/plain traced_job 4 "$programs/ranks" $way
        is "four ranks ask once for three dumps by $way" "$(told) $(stripes "mount/$pattern") $(asked)" \
            "0 stripe_count=6 stripe_size=4194304 $pattern 1"
    done

    DUMP_NAME=mount/slow-write traced_job 2 "$programs/ranks" mpi-io
    delayed "beneath MPI-IO, slow writes are the file system's" 'mount/slow-write.#.dat' 'posix write' 3
    is "and each layer has the bytes" \
        "$(told) $(sum api '.*dat' 'mpi-io write' bytes) $(stored) $(total job,,output calls bytes)" \
        "0 600000 mount/slow-write.#.dat 600000 3 600000"
    within "but not the time" "$(sum api '.*dat' '(posix|mpi-io) write' mean_s)" "$(sum file '.*dat' flush mean_s)" 2
else
    skip "ranks ask once, and delays are seen beneath MPI-IO" "needs MPI"
fi

if have hdf5; then
    traced "$programs/dataset" mount/plain-slow-write.h5
    delayed "beneath HDF5, a slow write is the file system's, under the dataset's name" /u 'posix write' 1
    adds_up
    is "an HDF5 file has its layout too" "$(told) $(stripes mount/plain-slow-write.h5)" \
        "0 stripe_count=6 stripe_size=4194304"
    traced "$programs/dataset" mount/slow-open-slow-lock-slow-close.h5
    for operation in open lock close; do
        delayed "and a slow $operation is its $operation" '.*' "posix $operation" 1
    done
    adds_up

    mkdir disk/slow-write
    (cd mount/slow-write && mpi_run 2 "$iotimes" run -o "$IOT_SCRATCH/iotimes-out" "$IOT_BUILD/tests/preload/parallel")
    at_least "beneath HDF5 and MPI-IO, slow writes are the file system's" "$(sum api /exact 'posix write' max_s)" 0.098
    is "and each of the three layers has the bytes" \
        "$(for api in hdf5 mpi-io posix; do sum api /exact "$api write" bytes; done | xargs)" "320 320 320"
    within "but not the time" "$(sum api /exact '.*' mean_s)" "$(sum dataset /exact '.*' mean_s)" 2
else
    skip "delays are seen beneath HDF5" "needs HDF5"
fi
done_testing
