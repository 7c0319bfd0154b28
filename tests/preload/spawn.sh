#!/bin/sh
# Ranks that a process under `iotimes run` spawns are under it too, and start as they would have.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need mpi
need_modules

mkdir folder
cp "$programs/spawn" spawn
cp spawn folder/kid
run mpi_run 1 ./spawn one ./spawn
[ "$status" = 0 ] || skip_all "needs an MPI that can spawn"

children() {
    echo "$status $(echo "$stdout" | sed -n 's/^child //p' | sort | paste -s -d '|' -)"
}

odd="$PWD/a b,c%41=\$d"
IOTIMES_LEVEL=0 traced_job 2 --level 2 -o "$odd" ./spawn one ./spawn
under="traced by 1, level 2, in $odd"
is "they get the modules, the spawner's settings and its rank" "$(children)" "0 ./spawn; $under|./spawn; $under"
rm -r "$odd"
under="traced by 1, level -, in $PWD/iotimes-out"
traced_job 2 ./spawn many ./spawn
is "they count into the job's run, and not as ranks" \
    "$(runs) $(total run,,total ranks) $(total job,,children calls) $("$iotimes" report | grep -c incomplete)" "1 2 2 0"
is "so do those of several commands, with their own arguments" "$(children)" \
    "0 ./spawn <--level> <two words>; $under|./spawn; $under"

# alike_spawn ARGUMENT... compares a job with the same one outside `iotimes run`.
alike_spawn() {
    run mpi_run 1 ./spawn "$@"
    bare=$(children | sed "s,bare by -\\, level -\\, in -,traced by 0\\, level -\\, in $PWD/iotimes-out,g")
    bare="$bare $(echo "$stdout" | grep -c refused)"
    traced_job 1 ./spawn "$@"
    is "the spawn of $* goes as before" "$(children) $(echo "$stdout" | grep -c refused)" "$bare"
}
alike_spawn one ./kid wdir folder
PATH=$PWD/folder:$PATH alike_spawn one kid
# Hydra hangs over a command that it does not find.
if [ "$IOT_MPI_FAMILY" = openmpi ]; then
    alike_spawn one spawn
    alike_spawn many ./spawn path /nowhere
    alike_spawn one ./missing
    alike_spawn one ./spawn wdir folder
else
    alike_spawn one kid path "$PWD/folder"
    alike_spawn many kid path folder
fi

if [ -x "$programs/spawner" ]; then
    under="traced by 0, level -, in $PWD/iotimes-out"
    traced_job 1 "$programs/spawner"
    is "Fortran's spawns are seen too" "$(children)" "0 ./spawn <f08>; $under|./spawn; $under"
else
    skip "Fortran's spawns are seen too" "needs MPI's Fortran modules"
fi
done_testing
