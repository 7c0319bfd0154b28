#!/bin/sh
# What one API's wrappers miss is seen beneath it, and what all miss is called unseen.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
descriptors=$programs/descriptors

report() {
    answer "$iotimes" report | tr -s '\n ' ' '
}

scenario descriptors as-much-seen
if [ "$(total job,,kernel bytes)" = 0 ] &&
    ! sh -c 'cat input >copy && cat /proc/$$/io' | grep -q '^write_bytes: [1-9]'; then
    skip "raw system calls are called unseen" "the kernel counts no writes to this file system"
else
    within "the kernel's count agrees with ours" "$(total job,,kernel bytes)" 100000000 5
    unlike "and nothing is called unseen" "$(findings)" '^unseen$'
    rm seen.dat
    scenario descriptors system-calls
    is "raw system calls are called unseen" "$(told) $(total job,,output bytes) $(findings)" "0 0 unseen"
    unlike "and never healthy" "$(report)" 'Nothing stands out'
    # The kernel does not count a page again while it waits for the disk.
    rm raw.dat
    if have thread_sanitizer; then
        skip "also a child's" "a shell without ThreadSanitizer cannot run our thread"
    else
        traced sh -c "'$descriptors' one-file; '$descriptors' system-calls; true"
        is "also a child's, beside output that was seen" "$(told) $(total job,,output bytes) $(findings)" \
            "0 100000 unseen"
        rm raw.dat
    fi
fi

afresh
traced --apis posix "$descriptors" both-apis
is "--apis posix leaves stdio alone" "$(told) $(stored) $(sums api '.*' 'stdio.*' calls)" "0 posix.dat 100000 none"
traced --apis stdio "$descriptors" both-apis
is "--apis stdio leaves POSIX alone" "$(told) $(stored) $(sums api '.*' 'posix.*' calls)" "0 stdio.dat 100000 none"
IOTIMES_APIS=stdio,posix traced "$descriptors" both-apis
is "IOTIMES_APIS takes a list" "$(told) $(stored | xargs)" "0 posix.dat 100000 stdio.dat 100000"
traced --apis hdf5 "$descriptors" both-apis
unlike "a run whose API was left out is not called healthy" "$(report)" 'Nothing stands out'
traced --apis stdio "$descriptors" both-apis
like "nor if it has seen some" "$(report)" 'None for the whole job, since only some APIs were watched: stdio\.'
traced --apis posix,hfd5 "$descriptors" both-apis
like "an unknown API is answered with the known ones" "$stderr" 'hfd5.*hdf5|hdf5.*hfd5'

if ! have hdf5; then
    skip "HDF5 is seen, however it is reached" "needs HDF5"
    done_testing
    exit
fi

# as_files DESCRIPTION expects out.dat as a plain file, and no message that it was not seen.
as_files() {
    is "$1" "$status $(dumps name) $(sums dataset '.*' '.*' calls)" "0 out.dat none"
    within "with the file's bytes" "$(total job,,output bytes)" "$(size out.dat)" 1
    unlike "and nothing says otherwise" "$stderr $(report)" 'No output was seen|unseen|[Nn]othing (was|is) traced|MPI time alone'
}

afresh
traced "$programs/dataset" out.dat
is "a shared HDF5 names the dataset, and its bytes count once" \
    "$(told) $(total job,,output calls bytes) $(sums api /u '(hdf5|posix) write' bytes)" "0 1 800000 /u 1600000"
# HDF5 may reserve space that it never writes, so the file's size is no measure.
with_metadata=$(figure stored_bytes)
at_least "what is stored has the metadata too" "$with_metadata" 800001
if ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -y -s 0 -o calls -e trace='/^p?write(64)?$' \
    "$programs/dataset" out.dat 2>/dev/null; then
    is "to the byte" "out.dat $with_metadata" "$(awk -v way=write -f "$sources/strace.awk" calls | by_pattern)"
else
    skip "to the byte" "needs strace, and the right to use it"
fi
traced --apis hdf5 "$programs/dataset" out.dat
is "--apis hdf5 leaves the calls beneath it alone" \
    "$(told) $(total job,,output calls bytes) $(sums api '.*' 'posix.*' calls)" "0 1 800000 none"
traced --apis posix "$programs/dataset" out.dat
as_files "--apis posix sees it as a plain file"

library=$(ldd "$programs/dataset" | awk '$1 ~ /^libhdf5/ { print $3; exit }')
if [ -f "$library" ]; then
    traced "$programs/handle" "$library"
    as_files "an HDF5 that is reached through dlsym is seen as files"
else
    skip "an HDF5 that is reached through dlsym is seen as files" "needs a shared HDF5"
fi

# h5cc links statically unless it is told otherwise.
if ! have sanitizer && h5cc -o static "$sources/dataset.c" >compile.log 2>&1 && ! ldd static | grep -q libhdf5; then
    traced ./static out.dat
    as_files "so is a static one"
else
    skip "so is a static one" "needs h5cc with a static HDF5, and no sanitizer"
fi
done_testing
