#!/bin/sh
# Whatever `iotimes run` starts is one run: scripts, workers, launchers, and any subset of ranks.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need hdf5
need_modules
serial=$programs/serial

# whole prints what the job said, its runs, its ranks, its bytes, and whether it seems killed.
whole() {
    echo "$(told) $(runs) $(total job,,output ranks bytes) $("$iotimes" report | grep -c incomplete)"
}

files() {
    find "$latest/" -mindepth 1 | sed 's|.*/||' | sort | xargs
}

traced sh -c "'$serial' own-file; '$serial' own-file; '$serial' own-file; true"
is "a script's programs are one run" "$(whole) $(total job,,output calls) $(files)" \
    "0 1 1 2400 0 3 run.json summary.csv trace.0.txt"
is "and share its trace" "$(events | grep -c 'flush: 800 bytes') $("$iotimes" report | grep -c restarted)" "3 0"
traced sh -c "'$serial' own-file; exec '$serial' own-file"
is "also across an exec" "$(whole)" "0 1 1 1600 0"
SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1000 SLURM_JOB_ID=7 SLURM_STEP_ID=0 traced sh -c \
    "for i in \$(seq 12); do '$serial' own-file; done; '$iotimes' status >seen; exec true"
is "even in a job so large that its nodes seldom write" "$(whole)" "0 1 1 9600 0"
like "which is alive between its programs" "$(cat seen)" 'The job is alive'
traced sh -c "'$serial' own-file; kill -KILL \$\$"
like "a script that is killed between them is not said to have ended" "$("$iotimes" status)" 'The job is dead'
traced sh -c "for i in 1 2 3 4 5 6; do mkdir -p \$i; (cd \$i && '$serial' own-file) & done; wait"
is "and when they run at once" "$(whole) $(total run,,total ranks)" "0 1 1 4800 0 1"

like "the run has the script's command" "$("$iotimes" report | head -n 1)" "^sh -c 'for i in"
traced sh -c "LD_PRELOAD=libm.so.6; export LD_PRELOAD; '$serial' own-file; true"
is "a script may set LD_PRELOAD for another tool" "$(whole)" "0 1 1 800 0"
traced sh -c "'$serial' own-file; exec env -u LD_PRELOAD '$serial' own-file"
like "a program that is started without it is named" "$(whole)" '^0 .*/serial is started without LD_PRELOAD.* 1 1 800 0$'

run "$iotimes" run true
like "a run in which nothing was seen is the one that is reported" "$("$iotimes" report | tr -s '\n ' ' ')" \
    '^true .* No output was seen\.'
run "$iotimes" run sh -c 'kill -KILL $$'
like "so is one that was killed before anything" "$("$iotimes" report | tr -s '\n ' ' ')" 'nothing was recorded of this run'

for python in ${IOT_H5PY_PYTHONS:-python3}; do
    if have sanitizer || ! "$python" -c 'import h5py' 2>/dev/null; then
        skip "multiprocessing's workers count" "needs h5py, and no sanitizer"
        continue
    fi
    for method in fork spawn; do
        traced "$python" "$IOT_SRC/tests/preload/workers.py" $method
        is "workers by $method count, and none poses as the rank" "$(whole) $(existing $latest/trace.0.txt)" \
            "0 1 1 64000 0 none"
        traced "$python" "$IOT_SRC/tests/preload/workers.py" $method first
        is "also after their parent has written" "$(whole)" "0 1 1 64080 0"
    done
    traced "$python" "$IOT_SRC/tests/preload/workers.py" fork many
    is "their last small files have their names too" "$(whole) $(total dataset,/x,flush calls)" "0 1 1 64000 0 400"
    traced "$python" "$IOT_SRC/tests/preload/workers.py" fork many killed
    like "and outlast a parent that never records and is killed" "$("$iotimes" report)" 'for 64,000 bytes'
    traced "$python" -c 'import ctypes, h5py
def write(name):
    with h5py.File(name, "w") as file: file["x"] = [1.0] * 10
write("a.h5")
ctypes.CDLL(None).daemon(1, 1)
write("b.h5")
ctypes.CDLL(None).quick_exit(0)'
    for _ in $(seq 300); do
        [ "$(whole)" = "0 1 1 160 0" ] && break
        sleep 0.1
    done
    is "a daemon's output counts, up to its quick_exit" "$(whole)" "0 1 1 160 0"
    traced "$python" -c 'import h5py, os
with h5py.File("a.h5", "w") as file: file["x"] = [1.0] * 10
os.execlp("true", "true")'
    like "a program's output survives its exec" "$(whole)" '^0 1 1 80 0$'
    traced_job 2 sh -c "mkdir -p r\$\$ && cd r\$\$ && exec '$python' '$IOT_SRC/tests/preload/workers.py' fork"
    is "each task's workers count as its rank" "$(whole)" "0 1 2 128000 0"
done

traced_job 2 "$programs/parallel"
expected=$(whole)
like "a job of two ranks is whole" "$expected" '^0 1 2 [1-9][0-9]* 0$'
traced_job 2 sh -c "'$programs/parallel'; true"
is "so it is under a wrapper script" "$(whole) $(files | grep -c node)" "$expected 0"
rm -rf iotimes-out
# shellcheck disable=SC2016 # for that shell
run "$iotimes" run sh -c '. "$1/tests/lib/launch.sh"; mpi_run 2 "$2"' sh "$IOT_SRC" "$programs/parallel"
is "and with iotimes run before the launcher" "$(whole) $(files | grep -c node)" "$expected 0"
traced_job 2 sh -c "'$programs/parallel' && mkdir -p p\$\$ && cd p\$\$ && env -u PMI_FD '$serial' own-file"
is "what a rank runs afterwards is that rank's" "$(total field,B,flush ranks bytes) $(runs)" "2 1600 1"

for rank in 0 1; do
    rm -rf iotimes-out
    # shellcheck disable=SC2016 # for that shell
    IOT_TIMEOUT=30 run mpi_run 2 sh -c '[ "${PMI_RANK:-${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}}" = "$1" ] || shift 2
        shift; exec "$@"' sh $rank "$iotimes" run "$programs/parallel"
    like "a job runs with only rank $rank under iotimes run" "$(whole) $("$iotimes" report | tr -s '\n ' ' ')" \
        '^0 1 1 [1-9][0-9]* 0 .* covers 1 of 2 ranks'
done
done_testing
