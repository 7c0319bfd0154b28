#!/bin/sh
# A job that hangs or is killed leaves every rank's figures in its nodes' files.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# task RANK COMMAND... starts one of 3 ranks, of which only rank 0 has a trace, and notes its id.
task() {
    rank=$1
    shift
    SLURM_PROCID=$rank SLURM_STEP_NUM_TASKS=3 SLURM_JOB_ID=7 SLURM_STEP_ID=0 IOTIMES_MAX_FILES=1 \
        "$programs/job" "$@" &
    echo $! >"pid.$rank"
}

end_tasks() {
    for rank; do
        kill -KILL "$(cat "pid.$rank")"
        wait "$(cat "pid.$rank")"
    done 2>/dev/null
}

has_bytes() {
    [ "$(figures summary_ranks bytes)" = "$*" ]
}

segments() {
    cat pid.? | while read -r pid; do awk -v pid="$pid" '$5 == pid' /proc/sysvipc/shm; done
}

has_no_segment() {
    [ "$(segments | grep -c .)" = 0 ]
}

# Rank 2 comes first, and so keeps the node's file.
task 2 init dumps=1 enter-flush=B sleep=120000
await "a running job has a report, without the bytes that it hangs on" has_bytes 1 3000
task 0 init dumps=2 sleep=120000
task 1 init dumps=3 'until=test -f go' dumps=1 sleep=120000
await "that comes to have every rank" has_bytes 3 18000
is "the node has one file" "$(files_in_use)" ".job-7.0 NODE run.json trace.0.txt"
is "which only its owner can read" "$(stat -c %a $folder/node.*)" 600
is "and so is the one segment that the ranks share" "$(segments | awk '{ print $3 % 1000 }')" 600
like "status tells that the job is alive" "$(iotimes status --format json | tr -d ' \n')" \
    '"ended":false,"alive":true,.*"rank_list":"2",[^}]*"name":"B","part":"2","phase":"flush"'
sleep 1
before=$(stat -c '%i %y' $folder/node.*)
sleep 2
is "nothing is written while nothing changes" "$(stat -c '%i %y' $folder/node.*)" "$before"
if unshare -pf --mount-proc true 2>/dev/null; then
    like "another node tells by the file's lock" "$(unshare -pf --mount-proc "$IOT_BUILD/tools/iotimes" status)" \
        'The job is alive'
else
    skip "another node tells by the file's lock" "needs a namespace"
fi

end_tasks 2
touch go
await "another rank takes over from one that dies, and keeps its figures" has_bytes 3 21000
await "status names the dead rank" says 'The job is alive.* rank 2 [^;]*died in flush of field B' iotimes status
ok "so does the report" says 'Rank 2 has died\. The job is still running' iotimes report
end_tasks 0 1
# A process of another run may have it attached for a moment, while it looks for its own.
await "SIGKILL leaves nothing in shared memory" has_no_segment
ok "the report is as before" has_bytes 3 21000
like "status tells that the job is dead" "$(iotimes status --format json | tr -d ' \n')" '"ended":false,"alive":false'
if unshare -pf --mount-proc true 2>/dev/null; then
    like "also from another node" "$(unshare -pf --mount-proc "$IOT_BUILD/tools/iotimes" status)" 'The job is dead'
    cp -r $folder/. copy
    like "where a copy cannot tell" "$(unshare -pf --mount-proc "$IOT_BUILD/tools/iotimes" status copy)" \
        'running, hung or was killed'
else
    skip "another node tells that it is dead" "needs a namespace"
fi

like "the files may be named one by one" "$(iotimes report $folder/*)" 'The summary covers 3 of 3 ranks'
node=$(echo $folder/node.*)
draft=$folder/.${node##*/}.new
head -c 200 "$node" >"$draft"
run iotimes report --format json
is "the draft of a rank that was killed while it wrote is passed over" "$status $(warnings) $(figures summary_ranks bytes)" \
    "0 0 3 21000"
rm "$draft"
mv "$node" saved
sed 's/$/\r/' saved >"$node"
ok "a node file may have gained carriage returns" has_bytes 3 21000
gzip "$node"
ok "or have been compressed" has_bytes 3 21000
rm "$node.gz"
for damage in "\$d" 's/6000/6001/' '1s/format=1/format=2/'; do
    sed "$damage" saved >"$node"
    run iotimes report
    like "one that is changed by $damage is named, and left out" "$status $stderr $stdout" \
        "^0 iotimes: .*/node\\..* is left out: (it is damaged|its format is not known)"
done
cp saved "$node"
if chown 65534 "$node" 2>/dev/null && [ "$(id -u)" != 65534 ]; then
    like "so is another user's" "$(iotimes report 2>&1)" "is left out: it is no plain file of the folder's owner"
else
    skip "another user's node file is left out" "needs root"
fi

rm -rf iotimes-out pid.?
with IOTIMES_LOG=none task 0 init dumps=1 sleep=1500 say=done sleep=120000 >said
await "with IOTIMES_LOG=none a job runs" grep -q "done" said
end_tasks 0
is "and leaves no node file" "$(files)" ".job-7.0 trace.0.txt"

if have sanitizer; then
    skip "ranks that a handler ends leave their places" "sanitizers defer signals"
else
    rm -rf iotimes-out
    task 0 init dumps=1 exit-after=1000 enter-flush=B sleep=120000
    task 1 init dumps=1 exit-after=1000 sleep=120000
    task 2 init dumps=1 exit-after=1000 enter-flush=B sleep=120000
    wait
    is "ranks that a handler ends leave a summary" "$(total field,E,flush)" 3,9000,3
    ok "and their places" says 'The job is dead.* rank 1 <- the odd one out in the program.* ranks 0,2 \(2\) in flush' \
        iotimes status
fi

# A rank that ends while the others go on is kept as well.
rm -rf iotimes-out
task 0 init dumps=1 'until=test -f end'
await "a job begins" has_bytes 1 3000
task 1 init dumps=2 finalize
task 2 init dumps=3
wait "$(cat pid.1)" "$(cat pid.2)"
touch end
wait
is "a clean end leaves a summary of all, and no node file" "$(total field,E,flush) $(files)" \
    "6,18000,3 run.json summary.csv trace.0.txt"
like "run.json has the whole job" "$(tr -d ' \n' <$folder/run.json)" \
    '"ranks":3,.*"state":"exited",.*"totals":\{[^}]*"bytes":18000,"steps":0,"ranks":3,'

# shellcheck disable=SC2016 # for the job's shell
job init dumps=1 "until=grep -qs '^name.field.E' $folder/node.*" 'sh=cd '$folder' && touch ".$(echo node.*).new"'
is "a clean end removes a killed writer's draft" "$status $(files)" "0 run.json summary.csv trace.0.txt"

if have sanitizer; then
    skip "an untraced rank holds at most 512 kB" "sanitizers add their own"
else
    # shellcheck disable=SC2016 # for the job's shell
    memory='sh=sleep 1; awk "/^Rss(Anon|Shmem)/ { kb += \$2 } END { print kb }" /proc/$PPID/status'
    rm -rf iotimes-out
    task 0 init sleep=120000
    await "a keeper has begun" has_bytes 1 0
    task 1 "$memory" init dumps=100 "$memory" dumps=100 "$memory" >kb
    wait "$(cat pid.1)"
    end_tasks 0
    diag "an untraced rank's kB before the run, and during it: $(xargs <kb)"
    ok "an untraced rank holds at most 512 kB" test $(($(sed -n 3p kb) - $(sed -n 1p kb))) -le 500
fi
done_testing
