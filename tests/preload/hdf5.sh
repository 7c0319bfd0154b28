#!/bin/sh
# An unedited serial program's HDF5 calls become dumps, fields, species and datasets.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
need hdf5
serial=$programs/serial

traced "$serial" plain
is "a plain program runs, and nothing is said" "$(told) $(runs)" "0 1"
is "each call has its line" "$(events | sed '/^File closed/q' | grep -v '^Back in')" "In hdf5 file a.h5
In round 0 of a.h5
Opening file a.h5
Begin write dataset /group/values
Component 0 flush: 800 bytes
Begin write dataset /group/values
Begin write dataset /group/values
Component 0 end
Flushing file
Closing file
File closed"
is "and so has its end" "$(events | grep -c '^Back in the program$')" 16
is "the summary has the writes" "$(total dataset,/group/values,flush calls bytes)" "2 1600"
at_least "time outside HDF5 is in the run" "$(total job,,total mean_s)" 0.39
at_least "and is the program's while the file is open" "$(total job,,program mean_s)" 0.39
is "a plain dataset has no time of preparing" "$(moved flush) $(grep -c ',prepare,' $latest/summary.csv)" \
    "/group/values 1600 0"
is "the report tool finds the same, in each file's first round" \
    "$("$iotimes" export | grep ',flush,' | cut -d , -f 2-5,9,12 | xargs)" \
    "0,dataset,/group/values,0,800,a.h5 0,dataset,/group/values,0,800,b.h5"
like "run.json has HDF5's version" "$(cat $latest/run.json)" '"hdf5": "[12]\.[0-9]+\.[0-9]+"'

traced "$serial" reads
is "a program that only reads makes a run" "$(told) $(runs)" "0 1"
is "with its bytes, but not those of attributes" "$(moved read) $(total job,,read bytes)" "/group/values 800 800"
is "and with no output" "$(total job,,output calls mean_s | awk '{ print $1, $2 + 0 }')" "0 0"
like "run.json has those bytes" "$(cat $latest/run.json)" '"read_bytes": 800'
traced --level 0 "$serial" own-file
is "level 0 leaves no run" "$(runs) $(told) $(existing fields_000050.h5)" "0 0 fields_000050.h5"

traced "$serial" series
is "an openPMD file holds its own iterations, and no other" "$(told) $(dumps iteration bytes)" "0 100 3200,200 3200"
is "meshesPath says where the fields are" "$(written | grep ^200)" "200 dataset /data/200/fields/not 0 800
200 field E x 800
200 field rho 0 800
200 species e position/x 800"
at_least "the time before a write is its prepare" "$(total species,e,prepare mean_s)" 0.39
at_least "also to the report tool" "$(spent prepare e)" 390
traced "$serial" appends
is "a program that reads meshesPath tells it too" "$(told) $(moved flush)" "0 rho 800"
is "and an old iteration that it only opens is no dump" "$(dumps iteration bytes)" "300 800"

traced "$serial" own-file
is "without attributes, the usual groups count" "$(dumps iteration) $(written)" "50 50 field B z 800"

traced "$serial" attributes
is "groups and links are the file's, and attributes belong to what they are on" \
    "$(told) $(events | grep -E '^(Describing|Begin)' | uniq -c | xargs)" \
    "0 1 Begin write dataset /values 1 Describing the file 1 Begin write dataset /values 2 Describing the file 2 Begin write dataset /values 1 Describing the file 1 Begin write dataset /values 1 Describing the file 1 Begin write dataset /values"
is "their bytes do not count" "$(total job,,output calls bytes)" "1 800"

traced "$serial" in-turn
is "files that are open together are one dump" "$(told) $(total job,,output calls bytes)" "0 1 2400"

mkdir case
traced sh -c "cd case && $serial own-file"
is "the run is where the command was given, wherever the program goes" "$(ls case) $(moved flush)" \
    "fields_000050.h5 B 800"

traced "$serial" others
is "a thread's writes count, and so do a forked child's" "$(runs) $(existing child.h5) $(moved flush | xargs)" \
    "1 child.h5 /child 800 /main 800 /threaded 800"
unlike "no dump is left unfinished" "$(answer "$iotimes" report)" incomplete

traced --flush-ms 0 "$serial" killed
is "a write that never returns is the trace's last line" "$status $(events | tail -n 1)" \
    "137 Component 0 flush: 800 bytes"

if have sanitizer; then
    done_testing
    exit
fi

LD_PRELOAD=$programs/.libs/tool.so traced "$serial" own-file
is "another preloaded tool sees the writes too" "$stdout, $(moved flush)" "tool: write, B 800"
traced sh -c "$serial own-file; ls"
is "a script's child makes the only run" "$(told) $(runs)" "0 1"

# shellcheck disable=SC2086 # lists of flags
compile own.so serial.c -shared -fPIC $IOT_HDF5_CFLAGS $IOT_MPI_CFLAGS $IOT_HDF5_LIBS $IOT_MPI_LIBS
compile loader loader.c -ldl
traced ./loader ./own.so own-file
is "a plugin's private HDF5 is traced" "$(told) $(moved flush)" "0 B 800"
if compile_newer newer.so serial.c -shared -fPIC; then
    traced ./loader ./newer.so own-file ./own.so own-file ./newer.so in-turn
    is "and so are two in one process" "$(told) $(moved flush | xargs)" "0 /first 800 /second 800 /third 800 B 1600"
else
    skip "two HDF5s in one process are traced" "needs a second HDF5"
fi

if have h5cc && h5cc -noshlib -D_GNU_SOURCE -pthread -o static "$IOT_SRC/tests/preload/serial.c" >compile.log 2>&1; then
    traced sh -c './static own-file; true'
    is "HDF5 that is linked statically is seen as files" "$(runs) $(told) $(moved flush | grep -c '\.h5 ')" '1 0 1'
    like "and the report says why" "$(answer "$iotimes" report | tr -s ' \n' ' ')" \
        'is seen as a plain file.*linked statically'
else
    skip "HDF5 that is linked statically is seen as files" "needs h5cc and a static HDF5"
fi
done_testing
