#!/bin/sh
# Many names, many calls and very long lines: the figures stay right, in bounded time and memory.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"
need IOT_LARGE

# steps COUNT AHEAD prints rounds of a dataset with a new name, each 1 ms in every 4.
steps() {
    seq 0 $(($1 - 1)) | sed 's/.*/0 In round & of o.h5\
0 Begin write dataset \/step&\/rho\
1 >Component 0 flush: 5000 bytes\
3 >Back in the program/' | {
        echo '0 In hdf5 file o.h5' && cat
    } | awk -v now="$2" '{ ms = $1; sub(/^[0-9]+ >?/, ""); printf "%.0f\t0\t%s\n", 1716472984000 + now, $0; now += ms }'
}
steps 12000 0 | as_rank 0 2 2 >trace.0.txt
is "rounds beyond those that are kept apart still count" "$(members 'dumps ms bytes' trace.0.txt)" "12000 12000 60000000"
is "and their names are one" "$(table name 2,8 trace.0.txt)" "/step#/rho,12000"
steps 12000 2 | as_rank 1 2 2 >trace.1.txt
text=$(iotimes report . | tr -s '\n ' ' ')
like "where too many calls blur the time, the true 24 s is within the bounds that are told" "$text" \
    'Output took (1[2-9]|2[0-3])\.[0-9] s .* 12,000 dumps.* up to 2[4-9](\.[0-9])? s'
mkdir together
for rank in 0 1 2 3; do
    # Twenty times as slow, and each write begins up to 1 ms late.
    steps 12000 0 | awk -v seed=$rank 'BEGIN { FS = OFS = "\t"; srand(seed + 1) }
        NR == 1 { start = $1 }
        /In round/ { late = rand() < 0.5 }
        { $1 = sprintf("%.0f", start + 20 * ($1 - start) + (/Back/ ? 0 : late)); print }' |
        as_rank $rank 4 2 >together/trace.$rank.txt
done
like "and ranks that write together still count once" "$(members ms together)" '^2(3[3-9]|4[0-6])[0-9]{3}([.]|$)'

if [ -x /usr/bin/time ]; then
    peak_kb() {
        /usr/bin/time -o usage -f %M "$IOT_BUILD/tools/iotimes" report "$1" >/dev/null && cat usage
    }
    steps 48000 0 | as_rank 0 1 2 >longer.txt
    ok "four times the calls and names take under half as much memory again" \
        test "$(peak_kb longer.txt)" -lt $((3 * $(peak_kb trace.0.txt) / 2))
else
    skip "four times the calls and names take under half as much memory again" "needs /usr/bin/time"
fi

mkdir long-run
for rank in 0 1; do
    awk -v rank=$rank -v size=2 -v dumps=2100 -v slices=1 -f "$IOT_SRC/tests/report/generate.awk" >long-run/trace.$rank.txt
done
bytes=$(awk '{ for (i = 4; i < NF; i++) if ($(i + 1) == "bytes") sum += $i } END { printf "%.0f", sum }' long-run/*)
# A dump begins every 63 ms of its number, on both ranks at once.
ms=$(awk '/Beginning/ { n = $5 } /Done/ && $1 - 63 * n > end[n] { end[n] = $1 - 63 * n }
    END { for (n in end) sum += end[n] - 1716472984082; printf "%.0f", sum }' long-run/*)
for awk in $(awks); do
    is "no dump of a long run is lost while the tables grow, under $awk" \
        "$(with_awk "$awk" members 'dumps ms bytes' long-run)" "2100 $ms $bytes"
done

# long_line MEGABYTES BYTE
long_line() {
    printf '1716472984000\t0\tBeginning iteration 0\n1716472984001\t1\t'
    dd if=/dev/zero bs=1000000 count="$1" 2>/dev/null | tr '\000' "$2"
    printf '\n1716472984011\t10\tDone.\n'
}
long_line 2 x >long.txt
long_line 40 '\000' >zeros.txt
for awk in $(awks); do
    for file in long.txt zeros.txt; do
        is "a very long line in $file is skipped under $awk" "$(with_awk "$awk" iotimes export $file 2>&1 >out.csv) $(sed 1d out.csv)" \
            "iotimes: warning: $file:2: skipped: the line is longer than 1,000,000 bytes 0,0,iteration,,,open,1716472984000,11,,0,,,,1"
    done
done
{ sed 2q "$fixture/summary.csv" && sed 1d long.txt; } >summary.csv
refused "a summary with one is refused" 1 'summary.csv:3: the line is longer than 1,000,000 bytes' report summary.csv
rm -f zeros.txt longer.txt
done_testing
