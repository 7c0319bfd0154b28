#!/bin/sh
# The Python module records what the C calls would, and reads reports.
# shellcheck source=tests/python/lib.sh
. "$(dirname "$0")/lib.sh"

scenario refusals
is "what C would get as something else is refused" "$stdout" \
    "TypeError TypeError TypeError ValueError ValueError ValueError ValueError ValueError"

ln -s "$IOT_SRC/tests/report/format-1" 'a run;*'
run "$IOT_PYTHON" "$IOT_SRC/tests/python/scenarios.py" reports 'a run;*'
is "a report takes the command's options, and its tables are flat" "$status $stdout$stderr" "0 E 0 1
1
True True True
ReportError ReportError"
run reported 0 absent
like "and tells why there is none" "$stderr" 'ReportError: iotimes: absent: no such file'
if [ -x "${IOT_NETCDF-}/bin/python" ]; then
    is "pandas takes a table as it is" "$(IOT_PYTHON=$IOT_NETCDF/bin/python reported \
        '__import__("pandas").DataFrame(report["names"])["bytes"].sum() == report["bytes"] > 0' 'a run;*')" True
fi

is "every call of the header is there, or is known to have no use" "$(
    sed -n 's/^IOTIMES_API .*[ *]iotimes_\([a-z_]*\)(.*/\1/p' "$IOT_SRC/include/iotimes.h" "$IOT_SRC/include/iotimes_mpi.h" |
        "$IOT_PYTHON" -c 'import iotimes, sys; print(*(n for n in sys.stdin.read().split() if not hasattr(iotimes, n)))')" \
    "set_clock loop_begin_in visit"
is "importing all leaves Python's own names" \
    "$("$IOT_PYTHON" -c 'from iotimes import *; print(*range(2), slice(1).stop, region.__name__)')" "0 1 1 region"

scenario phases
if ! have tracer; then
    is "compiled out, it gives zeros and records nothing" "$stdout $(existing iotimes-out)" "False 0 $IOT_VERSION 0 none"
    scenario decorators
    like "and decorated functions work" "$stdout" '^1 sent caught \[\]$'
    done_testing
    exit
fi
is "results arrive whole" "$stdout" "True 0 $IOT_VERSION 5368709120"
is "and so do names and sizes" "$(descriptions | tr '\377' '?')" "Begin reading état: 5368709120 bytes
Done reading: 5368709120 bytes
Beginning iteration 1099511627776
>Iteration in file plot?.7.h5
>Iteration in stream plot?.#.h5
Begin write field ρ: 5368709120 bytes for 100 cells
>Component 2 prepare
>Component 2 flush
>Component 2 end
Begin write field rho: 8 bytes for 0 cells
>Component 0 flush
>Component 0 end
Begin write species e
>slice 1 prepare: 80 bytes for 10 particles from offset 20
>slice 1 flush
>slice 1 end
>Flush species e
>Finished flush species
100%s sure
Closing iteration 1099511627776
Done."
is "layers and loops are totalled" "$(total layer,ocean/mix,total calls) $(total loop,push,total count)" "1 5"
like "metadata arrives" "$(cat $latest/run.json)" '"modèle": *"ρ"'
is "a report has a name that is no UTF-8" "$(reported 'report["files"][0]["pattern"][-5:], report["read_bytes"]')" \
    ".#.h5 5368709120"

scenario failures
is "exceptions pass through" "$(echo "$stdout" | xargs)" "OSError nothing OSError nothing"
for path in $latest $latest/trace.0.txt; do
    is "and leave a failed dump, and a read without bytes, in ${path##*/}" \
        "$(reported '*(report[key] for key in ["dumps", "failed_dumps", "bytes", "read_bytes"])' "$path")" "1 1 100 7"
done
like "the trace says why" "$(descriptions)" '^Output failed: OSError: full'
scenario exits
is "so does sys.exit()" "$(reported '*(report[key] for key in ["dumps", "failed_dumps", "bytes", "read_bytes"])')" "0 1 0 0"

scenario decorators
is "decorators keep what they wrap, and time generators and coroutines only while they run" "$stdout" \
    "2 plain Its text. True
1 sent caught []
5 1
4 True"

scenario threads
is "threads share a region" "$(echo "$stdout" | sed -n '1,3p; $p')" "1000 1000 1000 1000 4000
(None, 'total')
True 4000
0"
like "tables go to Python's own output" "$stdout" '^ +2000 .* work$'
done_testing
