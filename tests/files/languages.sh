#!/bin/sh
# C++ streams, Fortran's units and Python's files are seen through the calls beneath them.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"

if have cxx; then
    as_strace "C++ streams have strace's bytes" "$programs/streams"
    is "and the files'" "$(stored) $(loaded)" "$(sizes ./*.dat) $(sizes field.2.dat)"
    is "in three dumps" "$(dumps name | tr , ' ')" "field.#.dat field.#.dat field.#.dat"
else
    skip "C++ streams are seen" "needs a C++ compiler"
fi

# ThreadSanitizer objects to the order of libgfortran's own locks.
if have fortran && ! have thread_sanitizer; then
    as_strace "Fortran's units have strace's bytes" "$programs/units"
    is "text, streams and direct records have the files'" "$(stored '(text|stream|direct).*')" \
        "$(sizes text.* stream.* direct.*)"
    within "sequential records a few more, as their lengths are written twice" \
        "$(sum files 'records.*' output bytes)" "$(size records.*)" 1
    is "all of them are in whole dumps" "$(total dump phase | sort -u) $(sum dump '.*' whole bytes)" \
        "whole $(total job,,output bytes)"
else
    skip "Fortran's units are seen" "needs a Fortran compiler, and no ThreadSanitizer"
fi

python=${IOT_H5PY_PYTHONS%% *}
if have "$python" && ! have sanitizer; then
    python=$("$python" -c 'import sys; print(sys.executable)')
    as_strace "Python's files have strace's bytes" "$python" -B "$sources/objects.py"
    is "and the files'" "$(stored)" "$(sizes ./*.dat)"
    is "its modules are one row, apart from the job" \
        "$(sums files '[(].*' apart calls) $(grep -Ec '^[a-z]*,[^,]*\.(py|pyc|so),' $latest/summary.csv)" "(modules) 0 0"
    at_least "which has their bytes" "$(sum files '[(]modules[)]' read bytes)" 100000
    within "and the job has read only its data" "$(total job,,read bytes)" "$(size text.2.dat pickle.*)" 5
else
    skip "Python's files are seen" "needs Python, and no sanitizer"
fi
done_testing
