#!/bin/sh
# Plain files make the dumps that their program's author would count.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"

# four DESCRIPTION SCENARIO PATTERN BYTES expects four such dumps, from the summary and the trace.
four() {
    undisturbed 4 scenario dumps "$2"
    is "$1" "$(told) $(dumps name phase bytes)" "0 $3 whole $4,$3 whole $4,$3 whole $4,$3 whole $4"
    is "also from the trace alone" "$(figure dumps "$latest/trace.0.txt")" 4
}

four "numbered files are a dump each, even without a pause" numbered 'out.#.dat' 100000
is "their pattern counts its files" "$(sums files '.*' output count bytes)" "out.#.dat 4 400000"
is "the trace has their true names" "$(events | sed -n 's/^Opening file //p' | xargs)" \
    "out.0.dat out.5.dat out.10.dat out.15.dat"
if have findmnt; then
    is "and the summary their file system" "$(grep '^files,out.#.dat,file_system=' $latest/summary.csv | cut -d , -f 3)" \
        "file_system=$(findmnt -n -o FSTYPE -T . | tail -n 1 | grep . || echo unknown)"
fi
four "so are small ones" small 'out.#.dat' 500
four "and a file that is made anew and renamed" overwritten state.new 100000
four "a trajectory that stays open has a dump for each frame" trajectory trajectory.dat 100000
four "so has one that is opened to append" appended trajectory.dat 100000
is "which is one file" "$(sums files '.*' output count)" "trajectory.dat 1"
four "pauses inside a text dump do not split it" slow-text 'dump.#.txt' 300000
at_least "they are the program's time" "$(total job,,program mean_s)" 0.48
four "a frame begins with its first byte in the buffer" formatted-frames trajectory.dat 100000
at_least "so formatting it is the program's time too" "$(total job,,program mean_s)" 0.24
below "and the computing between frames is not" "$(total job,,program mean_s)" \
    "$(total job,,total mean_s | awk '{ print $1 - 0.8 }')"
if have sanitizer; then
    skip "a slow open takes nothing from that time" "the slow file system has no sanitizer"
else
    $IOT_CC -D_GNU_SOURCE -shared -fPIC -o slow.so "$IOT_SRC/tests/lib/slow_disk.c" -ldl
    LD_PRELOAD=$PWD/slow.so SLOW_CALL_US=50000 traced "$programs/dumps" opened-frames
    at_least "a slow open takes nothing from that time" "$(total job,,program mean_s)" 0.24
fi
scenario dumps records
below "nor is it where a file gets a record in each step" "$(told | sed s/^0$//)$(total job,,program mean_s)" 0.1
four "a path has one pattern however it is spelt" spellings rho_log.dat 100000
four "and so have temporary names" renamed tmpXXXXXXXX 100000
four "the files of one step are one dump" folders 't#/pressure' 200000
four "a log between dumps adds none" logged-dumps 'out.#.dat' 100000
is "but is shown, and its bytes count" "$(stored run.log) $(total job,,output bytes)" "run.log 80 400080"

scenario dumps logs
is "logs alone make no dump" "$(told) $(total job,,output calls bytes) $(stored '.*' | xargs)" \
    "0 0 120 energies.txt 80 run.log 40"

four "a restart is no dump" restart 'out.#.dat' 100000
is "it has its own row and bytes" "$(sums file '.*' read bytes | grep -v ' 0$') $(total job,,read bytes)" \
    "restart.dat 250000 250000"
is "also in the report" "$(figure read_bytes) $(figure bytes) $(figure stored_bytes)" "250000 400000 400000"

scenario dumps missing-folder
is "a file that cannot be created is a failed dump" \
    "$(told) $(total job,,output calls) $(total job,,failed calls) $(findings | grep -x failed)" "0 4 1 failed"
scenario dumps searches
is "one that is only looked for, or is there already, is none" \
    "$(told) $(total job,,output calls) $(total job,,failed calls count)" "0 1 0 0"
done_testing
