#!/bin/sh
# Prints each finding's estimate beside what its fix has saved. Then healthy jobs run, to find nothing.
# shellcheck source=tests/gallery/lib.sh
. "$(dirname "$0")/../gallery/lib.sh"

run_ms() {
    echo "$json" | sed -n 's/^  "run_ms": \(.*\),$/\1/p'
}

scenes >list
while read -r program name count finding mark; do
    can_play "$program" "$mark" || continue
    play "$program" "$name" "$count"
    estimate=$(echo "$json" | sed -n "s/.*\"id\": \"$finding\".*\"ms\": \\([0-9.]*\\).*/\\1/p" | head -n 1)
    before=$(run_ms)
    play "$program" "$name" "$count" fixed
    echo "$program $name $finding ${estimate:-missed} $before $(run_ms)"
done <list >results
awk -f "$IOT_SRC/tests/bench/gallery.awk" results
met=$?

for job in 'plain healthy' 'plain late' 'hdf5 late-step' 'netcdf healthy' 'adios2 late'; do
    can_play "${job% *}" || continue
    case $job in netcdf*) count=1 ;; *) count=2 ;; esac
    flagged=0
    for _ in $(seq 20); do
        # shellcheck disable=SC2086 # a program and a scene
        play $job $count fixed
        [ "$status $(found)" = "0 none" ] || flagged=$((flagged + 1))
    done
    printf '%-52s %8d of 20  target 0\n' "runs with a finding: $job, fixed" $flagged
    [ $flagged -eq 0 ] || met=1
done
exit $met
