#!/bin/sh
# Damaged traces and summaries never crash the reader, and every awk reads them alike.
# IOT_FUZZ_FROM and IOT_FUZZ_TO choose the seeds, for a longer hunt.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

views() {
    case $(($1 % 4)) in
    0) set -- report --format json --by iteration,rank,slice ;;
    1) set -- export --format chrome ;;
    2) set -- report --mpi counts ;;
    3) set -- export ;;
    esac
    iotimes "$@" run >output 2>errors
    echo "status $?"
    cat output
    iotimes status --format csv run/trace.* 2>>errors | cut -d, -f1-8
    cat errors
}

mkdir run
cp "$fixture/ranks.csv" run
crashed='' differed='' reported=no
for seed in $(seq "${IOT_FUZZ_FROM:-1}" "${IOT_FUZZ_TO:-8}"); do
    cp -f "$fixture/summary.csv" run
    for file in trace.0.txt trace.1.txt summary.csv; do
        [ $file != summary.csv ] || [ $((seed % 3)) = 0 ] || continue
        rm -f run/$file
        awk -v seed="$seed${#file}" -f "$IOT_SRC/tests/report/mutate.awk" "$fixture/$file" >run/$file
    done
    rm -f expected
    for awk in $(awks); do
        with_awk "$awk" views "$seed" >got
        [ -f expected ] || cp got expected
        if ! cmp -s expected got; then
            differed="$differed $seed/$awk"
            diag "$(diff expected got | sed 8q)"
        fi
        if grep -Eq "^status [^01]|^(g|m|original-)?awk:|[ ,:]-?(nan|inf)[,}]\$|$(printf '\033')" got; then
            crashed="$crashed $seed/$awk"
        fi
    done
    if grep -q '^status 0' expected && [ -s output ]; then reported=yes; fi
done
is "no seed crashes an awk or lets a control character through" "$reported$crashed" yes
is "all awks agree on every seed" "$reported$differed" yes
is "some of the damaged runs could be reported" $reported yes
done_testing
