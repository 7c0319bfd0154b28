#!/bin/sh
# Shells and their small helpers neither add to a run nor take anything from it.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
! have thread_sanitizer || skip_all "a shell without ThreadSanitizer cannot run the thread that ends its run"

files() {
    find "$latest/" -mindepth 1 | sed 's|.*/||' | sort | xargs
}

# whole prints what was said, the dumps and bytes, the patterns, the children and the run's files.
whole() {
    echo "$(told) $(total job,,output calls bytes) $(patterns) $(sum job '' children calls) $(files)"
}

afresh
echo 'steps = 4' >settings.ini
cat >idle.sh <<'SCRIPT'
read -r line <settings.ini
steps=$(sed -n 's/steps = //p' settings.ini)
ls . /usr | sort | wc -l >/dev/null
test -f settings.ini && test "$line $steps" = "steps = 4 4"
SCRIPT
traced "$programs/dumps" numbered
alone=$(whole)
is "a program alone has its dumps and its trace" "$alone" "0 4 400000 out.#.dat 0 run.json summary.csv trace.0.txt"
for shell in sh bash; do
    have $shell || continue
    traced $shell idle.sh
    is "$shell leaves no trace if it reads only its code and settings" "$status $(existing $latest/trace.0.txt)" "0 none"
    traced $shell -c ". ./idle.sh; '$programs/dumps' numbered; . ./idle.sh"
    is "and adds nothing to a program's run" "$(whole) $(total job,,read bytes)" "$alone 0"
done

afresh
traced sh -c 'cat input >copy.dat; cp input other.dat; dd if=input of=third.dat bs=4096 2>/dev/null; true'
is "but the files that its commands write count" "$(told) $(stored | sed 's|.*/||' | sort)" "0 $(sizes ./*.dat)"

afresh
# shellcheck disable=SC2016 # for that shell
traced sh -c 'seq 400 | tr 0-9 a-j | xargs -P 4 -I NAME cp input NAME.dat'
is "also when there are hundreds, several at a time" "$(told) $(runs) $(sum api '.*' 'posix write' bytes)" \
    "0 1 $(size ./*.dat)"

if ! have mpi; then
    skip "a job script leaves the ranks their traces" "needs MPI"
    done_testing
    exit
fi

# traced_ranks prints how many writes of dumps each trace has.
traced_ranks() {
    for trace in "$latest"/trace.*.txt; do
        grep -c 'flush: 100000 bytes' "$trace"
    done | xargs
}
[ "$IOT_N" = 1 ] && expected=3 || expected='3 3'

cat >../job.sh <<'SCRIPT'
. "$IOT_SRC/tests/lib/launch.sh"
exec >job.out 2>job.err
echo "Starting"
mkdir results
date >started.txt
echo 'preparing' >stage.txt
sleep 0.3
echo 'steps = 4' >settings.ini
sed 's/4/8/' settings.ini >longer.ini
cp longer.ini results/
env | sort >>job.out
mpi_run 2 "$1" shared-file >run.log 2>&1 || exit
mv run.log results/
echo "Done"
SCRIPT
afresh
traced sh ../job.sh "$programs/ranks"
is "redirections and helpers before an MPI job leave the ranks their traces" "$(told) $(runs) $(traced_ranks)" \
    "0 1 $expected"
is "and their dumps" "$(total run,,total ranks) $(dumps name ranks bytes)" \
    "2 out.#.dat 2 200000,out.#.dat 2 200000,out.#.dat 2 200000"
unlike "the job is whole" "$(findings)" 'incomplete|failed|unseen'

afresh
# shellcheck disable=SC2016 # for that shell
traced_job 2 sh -c 'hostname >host.$$; mkdir -p logs; "$1" shared-file >logs/$$.log; echo done >>host.$$' sh "$programs/ranks"
is "so do those in each rank's own script" "$(told) $(runs) $(traced_ranks) $(dumps ranks bytes)" \
    "0 1 $expected 2 200000,2 200000,2 200000"
done_testing
