#!/bin/sh
# stdio has exactly the bytes that reach the kernel, however they leave or enter the buffer.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
stdio=$programs/stdio
data='.*[.]dat'

# as_held DESCRIPTION SCENARIO... checks each data file's bytes against its size.
as_held() {
    held_description=$1
    shift
    scenario stdio "$@"
    is "$held_description" "$(told) $(stored)" "0 $(sizes ./*.dat)"
}

# all_read DESCRIPTION SCENARIO
all_read() {
    scenario stdio "$2"
    is "$1" "$(told) $(loaded)" "0 $(sizes ./*.dat)"
}

as_held "every form of write has its file's bytes" writes
is "under stdio, and not again under posix" "$(sum api "$data" 'stdio write' bytes) $(sums api "$data" 'posix.*' calls)" \
    "$(size ./*.dat) none"
is "the job has them once" "$(total job,,output bytes)" "$(size ./*.dat)"
below "calls that stay in the buffer are not recorded" "$(sum api fwrite.dat 'stdio write' calls)" 200
as_held "so has every form that prints to a stdout that is a file" prints
as_held "or to a descriptor" direct-prints
as_held "or wide characters" wide-writes

all_read "every form of read has its file's bytes" reads
is "the job has read them once, and written nothing" "$(total job,,read bytes) $(total job,,output calls bytes)" \
    "$(size ./*.dat) 0 0"
all_read "so has every form that reads a stdin that is a file" scans
all_read "or wide characters" wide-reads

as_strace "buffers that are replaced, flushed, moved in or reopened have strace's bytes" "$stdio" turns
as_held "a stream on a descriptor has its name, and an appended one its new bytes" other-opens
scenario stdio temporary
is "a file without a name counts" "$(told) $(total job,,output bytes)" "0 100000"

as_held "streams that are left open count with what the exit flushes" leave-open
as_held "or fcloseall" close-all
as_held "but not with what _exit drops" drop-buffers
if have sanitizer; then
    skip "a buffer may be written by parent and child" "a sanitizer's allocator may stay locked in the child"
else
    as_held "a buffer that parent and child both write counts twice" fork-buffers
fi
as_held "threads that share a stream lose and add nothing" threads
done_testing
