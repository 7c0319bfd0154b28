#!/bin/sh
# The report's processor time against awk's own for summing a column, and its memory.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
need /usr/bin/time

iotimes=${IOT_COMMAND:-$IOT_BUILD/tools/iotimes}
missed=0

# generate FOLDER RANKS DUMPS SLICES
generate() {
    mkdir "$1"
    for rank in $(seq 0 $(($2 - 1))); do
        awk -v rank="$rank" -v size="$2" -v dumps="$3" -v slices="$4" \
            -f "$IOT_SRC/tests/report/generate.awk" >"$1/trace.$rank.txt"
    done
}

# measure COMMAND... sets $ms and $kb.
measure() {
    /usr/bin/time -o usage -f '%U %S %M' "$@" >output || exit 1
    read -r user system kb <usage
    ms=$(echo "$user$system" | sed 's/\.\(..\)\(.*\)\.\(..\)/ \1 \2 \3/' | {
        read -r a b c d
        echo $(((a + c) * 1000 + (1$b + 1$d - 200) * 10))
    })
}

# row AWK WHAT TENTHS LIMIT DETAIL
row() {
    verdict=ok
    [ "$3" -le $(($4 * 10)) ] || verdict=MISSED missed=1
    printf '%-5s %-44s %3d.%d  (at most %3d) %-6s %s\n' "$1" "$2" $(($3 / 10)) $(($3 % 10)) "$4" $verdict "$5"
}

# The quickest of some rounds of each, in turn, since other work on the machine only ever adds time.
against_sum() {
    sum=999999 report=999999
    for _ in 1 2 3 4 5; do
        # shellcheck disable=SC2016 # it is awk's
        measure "$AWK" '{s+=$2}' "$1"/trace.*
        sum=$((ms < sum ? ms : sum))
        measure "$iotimes" report "$1"
        report=$((ms < report ? ms : report))
    done
    row "$AWK" "$2, in sums" $((10 * report / sum)) 15 "$report ms, $((kb / 1024)) MiB"
}

generate one 1 21740 4
generate four 4 5435 4
generate long 4 54350 4
generate slices 1 10 33333
generate few 1 10 333
generate many 1 1 4
mkdir calls
awk 'function line(text) { printf "%.0f\t0\t%s\n", 1716472984082 + int(++lines / 100), text }
BEGIN {
    print "# iotimes format=2 run=generated rank=0 size=1 host=n0 clock_offset_us=0"
    line("In hdf5 file out.h5")
    line("In round 0 of out.h5")
    while (lines < 1000000) {
        line("Begin write dataset /v" lines % 100)
        line("\tComponent 0 flush: 64 bytes")
        line("\tBack in the program")
    }
    print "# end events=" lines " dropped=0"
}' >calls/trace.0.txt
sed -e '/^# iotimes/d' -e '/^# end/d' many/trace.0.txt >dump.txt
text=$(cat dump.txt)
for rank in $(seq 0 19999); do
    printf '%s\n' "$text" >"many/trace.$rank.txt"
done

for AWK in mawk gawk; do
    have $AWK || continue
    export AWK
    against_sum one "1M lines of 1 rank"
    against_sum slices "1M lines of 333,330 slices"
    large=$kb
    measure "$iotimes" report few
    row $AWK "memory for those, over that for 10,000 lines" $((10 * large / kb)) 2 "$kb kB"
    against_sum calls "1M lines of watched writes to 100 datasets"
    against_sum four "1M lines of 4 ranks"
    # The quickest again, but a round is too long to repeat once one has met the target.
    report=99999999
    for _ in 1 2 3; do
        measure "$iotimes" report long
        report=$((ms < report ? ms : report))
        [ "$report" -gt $((150 * sum)) ] || break
    done
    row $AWK "10M lines of 4 ranks, in sums of 1M" $((10 * report / sum)) 150 "$report ms, $((kb / 1024)) MiB"
    measure "$iotimes" report many
    grep -q 'cover 20,000 ranks' output || missed=1
    printf '%-5s %-44s %26s %s\n' $AWK "20,000 files of 46 lines" '' "$ms ms, $((kb / 1024)) MiB"
done
rm -rf one four long slices calls many
exit $missed
