#!/bin/sh
# Every form of POSIX's calls is seen, under its file's name and its operation.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
data='.*[.]dat'

as_strace "writes, reads and copies have strace's bytes" "$programs/posix" writes reads copies

scenario posix writes
is "every write has its calls and bytes" "$(told) $(sums api "$data" 'posix write' calls bytes)" \
    "0 $(each '3 300000')"
is "which the files hold" "$(sums files "$data" output bytes)" "$(sizes ./*.dat)"
is "and which stand on their flush rows" "$(sums file "$data" flush calls bytes)" "$(each '3 300000')"
is "each file is opened and closed once" \
    "$(sums api "$data" 'posix open' calls) $(sums api "$data" 'posix close' calls)" "$(each 1) $(each 1)"
is "the job has them all, and has read nothing" "$(total job,,output bytes) $(total job,,read bytes)" \
    "$(size ./*.dat) 0"
is "and so has the trace" "$("$iotimes" export --format csv | awk -F , '$6 == "flush" { n += $9 } END { print n }')" \
    "$(size ./*.dat)"

scenario posix reads
is "every read has the bytes that it got, not those that it asked for" \
    "$(told) $(sums api "$data" 'posix read' calls bytes)" "0 $(each '4 250000')"
is "they are the job's reading, and make no dump" "$(total job,,read bytes) $(total job,,output calls bytes)" \
    "$(size ./*.dat) 0 0"

scenario posix copies
is "a copy in the kernel writes one file" "$(told) $(stored)" "0 $(each 250000)"
is "and reads the other" "$(loaded input)" "input 750000"

if have thread_sanitizer; then
    skip "asynchronous calls have their bytes" "ThreadSanitizer does not know the threads of glibc's aio"
else
    scenario posix later-writes
    is "asynchronous writes have their bytes" "$(told) $(stored)" "0 $(each 300000)"
    scenario posix later-reads
    is "and asynchronous reads those that they got" "$(told) $(loaded)" "0 $(each 250000)"
fi

scenario posix opens
is "every way to open a file is timed" "$(told) $(sums api "$data" 'posix open' calls)" "0 $(each 2)"
is "and names it" "$(stored)" "$(each 100000)"
scenario posix duplicates
is "a duplicate has the name of its original, and outlives it" "$(told) $(stored)" "0 $(each 100000)"
scenario posix relative
is "a name that counts from a folder's descriptor has that folder" \
    "$(told) $(stored '.*data' | sed 's|.*/\([a-z]*/\)|\1|')" "0 left/data 100000
right/data 50000"
scenario posix temporary
is "files from mkstemp and its kin are seen" "$(told) $(total job,,output bytes)" "0 500000"

scenario posix syncs
is "every sync is one" "$(told) $(sums api "$data" 'posix sync' calls bytes)" "0 $(each '1 0')"
scenario posix locks
is "every lock is one" "$(told) $(sums api "$data" 'posix lock' calls bytes)" "0 $(each '1 0')"
scenario posix resizes
is "truncating and allocating are timed, and move no bytes" \
    "$(told) $(sums api "$data" 'posix meta' calls bytes)" "0 $(each '1 0')"
scenario posix names
is "a call on a file's name counts for that file" "$(told) $(sums api "$data" 'posix meta' calls bytes)" \
    "0 $(each '1 0')"
scenario posix folders
is "those on folders share one row" "$(told) $(sums api '.*' 'posix meta' calls)" "0 (names and folders) 4"
is "and make no dump" "$(dumps name bytes)" "data 100000"
done_testing
