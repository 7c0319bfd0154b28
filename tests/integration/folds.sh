#!/bin/sh
# Runs of small watched calls take few lines, and the tool reads from those what the calls' own
# lines would have told. With IOTIMES_FLUSH_MS=0 nothing is folded, which gives those lines.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"

# times_over COUNT TEXT
times_over() {
    seq "$1" | sed "s|.*|$2|"
}

# play [SETTING] SCRIPT. No timer cuts a fold short.
play() {
    setting=IOTIMES_FLUSH_MS=600000
    [ $# -eq 1 ] || { setting=$1 && shift; }
    drive IOTIMES_PRECISION=ns "$setting" "watch; clock; init; flush; takes 0.01; $1; +1; finalize"
}

# figures PATH prints the report's totals, with times to the microsecond.
figures() {
    answer iotimes report --format json "$@" |
        awk '/^  "(dumps|ms|bytes|read_ms|read_bytes|program_ms|failed_dumps)"/ { printf "%.3f ", $2 }'
}

# reading prints all that must not depend on folding.
reading() {
    figures $latest/trace.0.txt
    for table in name part phase finding; do
        iotimes report --format csv --by $table $latest/trace.0.txt
    done
    iotimes report --format csv --name '*a' --name '*u' --name E $latest/trace.0.txt 2>&1
    iotimes status --format csv $latest/trace.0.txt
    iotimes export $latest/trace.0.txt 2>complaints | awk -F , 'NR > 1 && $6 != "between" {
            ms[key = ($6 == "setup" ? "" : $2) "," $3 "," $4 "," $5 "," $6 "," $11 "," $12] += $8
            bytes[key] += $9 + $13
            writes[key] += $6 == "flush" ? $14 : 0
        }
        END { for (key in ms) if (ms[key]) printf "%s %.3f %d %d\n", key, ms[key], bytes[key], writes[key] }' | sort
    cat complaints
}

# keep_as RANK makes the latest trace one of a job of two ranks.
keep_as() {
    sed "2s/run=[^ ]* rank=0 size=1/run=both rank=$1 size=2/" $latest/trace.0.txt >"trace.$1.txt"
}

# sequences prints what status says of those.
sequences() {
    words "$(answer iotimes status trace.0.txt trace.1.txt)" | sed 's/.*ranks. sequences //; s/ Collective.*//'
}

# folds DESCRIPTION MOST_LINES SCRIPT
folds() {
    play IOTIMES_FLUSH_MS=0 "$3"
    reading >unfolded
    keep_as 0
    all=$(descriptions | wc -l)
    play "$3"
    reading >folded
    keep_as 1
    lines=$(descriptions | wc -l)
    ok "$1: $lines lines for $all" test "$lines" -le "$2" -a "$lines" -lt "$all"
    ok "which tell the same" alike unfolded folded
    like "in the same order" "$(sequences)" '^of writes agree'
}

folds "records that are appended" 80 "create a.h5; $(times_over 2000 '+0.02; write /u 8'); close"
is "have one line, with their count, bytes and time" "$(descriptions | grep Fold)" \
    'Fold of 1967 calls in turn: 59010000 ns
>Folded flush: 1967 calls, 15736 bytes, 19670000 ns after 39340000 ns, dataset /u'
is "the summary agrees" "$(figures $latest/trace.0.txt)" "$(figures $latest/summary.csv)"
like "Perfetto is told the count" "$(iotimes export --format chrome)" '"bytes":15736,"calls":1967'
like "and so is the timeline" "$(iotimes timeline -o - | grep ' 1967$')" ' 19.67 15736 1967$'
play "create a.h5; $(times_over 3000 '+0.02; write /u 8'); close"
like "a finding counts the folded calls" "$(words "$(iotimes report $latest/trace.0.txt)")" 'small-writes.* 3,000 writes per dump'
folds "datasets that take turns, and are extended" 120 \
    "create a.h5; $(times_over 500 'define /u; write /u 8; +0.02; define /v; write /v 16; attribute'); close"
folds "files that take turns" 200 \
    "create a.h5; file 1; create b.h5; $(times_over 500 'file 0; write /a 8; file 1; write /b 8')"
folds "reads" 120 "input a.h5; $(times_over 500 '+0.01; open /u; read /u 8; read /v 64 10'); close"
is "which the summary agrees with" "$(figures $latest/trace.0.txt)" "$(figures $latest/summary.csv)"
folds "fields of a step" 200 "create a.h5; $(times_over 500 '+0.02; write 5:E 8; +0.01; write 5:B 8'); close"
folds "a species' records, some of them empty" 200 \
    "create a.h5; $(times_over 500 'takes 0.25; write 5:e:position/x 0; takes 0.01; write 5:e:id 8'); close"
like "which is a finding" "$(cat folded)" '^empty-slices,'
play "create a.h5; $(times_over 30 '+0.007; write 5:e:a%20b 8')"
run iotimes report
is "fine timestamps that are equal do not seem to go back" "$status $stderr" '0 '
folds "writes that are not collective" 120 "create a.h5; $(times_over 1000 'write /u 8; independent why'); close"
folds "writes in a dump of the API that names no field" 120 \
    "iteration_begin 1; create a.h5; $(times_over 500 '+0.02; write /u 8; +0.01; write /v 8'); close; iteration_end"
folds "a flush after every 100" 400 \
    "create a.h5; $(times_over 20 "$(times_over 100 'write /u 8;' | xargs) sync"); close"
folds "more names than a fold holds" 6000 "create a.h5; $(seq 5000 | sed 's|.*|write /a& 8|'); close"

run=$(times_over 200 'write /u 8')
play "create a.h5; $run; takes 1; write /slow 8; takes 0.01; $run; write /large 65536; $run; write /bad 8 failed; $run"
is "a call that is slow, large or fails keeps its lines" "$(descriptions | grep -A 2 '^Begin write dataset /[^u]' | xargs)" \
    "$(xargs <<EOF
Begin write dataset /slow >Component 0 flush: 8 bytes >Back in the program --
Begin write dataset /large >Component 0 flush: 65536 bytes >Back in the program --
Begin write dataset /bad >Component 0 flush: 8 bytes >Failed
EOF
    )"
play "iteration_begin 1; $(times_over 200 'species_begin e; slice_prepare 0 8 1 0; slice_flush 0; slice_end 0'); iteration_end"
is "and so do the API's calls" "$(descriptions | wc -l)" 802

cycle='write /u 8; write /v 8; write /w 8'
rm -rf iotimes-out
echo "watch; clock; init; takes 0.01; create a.h5; $(times_over 1000 "$cycle"); write /u 8 hangs; sleep 120000" >script
${IOT_EMULATOR-} "$IOT_BUILD/tests/integration/drive-serial" -f script &
for _ in $(seq 600); do
    iotimes status --format csv $latest/trace.0.txt 2>/dev/null | grep -q ,flush,3001, && break
    sleep 0.1
done
kill -KILL $!
wait
is "the call that a rank hangs in shows, after all before it" \
    "$(iotimes status --format csv | sed 1d | cut -d , -f 4-8) $(descriptions | grep -c -m 1 ^Fold)" 'dataset,/u,0,flush,3001 1'

# IOT_SEEDS=1000 makes a longer search.
seeds=${IOT_LARGE:+8}
for seed in $(seq "${IOT_SEEDS:-${seeds:-1}}"); do
    folds "random calls, seed $seed" 100000 "$(awk -v seed="$seed" -f "$IOT_SRC/tests/integration/small-calls.awk")"
done

# ranks SCRIPT SCRIPT
ranks() {
    play "create a.h5; $1" && keep_as 0
    play "create a.h5; $2" && keep_as 1
    sequences
}

turns=$(times_over 300 "$cycle")
is "ranks that fold at other places agree" \
    "$(ranks "$turns; $turns; close" "$turns; write /u 8; flush; write /v 8; takes 2; write /w 8; takes 0.01; $(times_over 299 "$cycle"); close")" \
    'of writes agree, as far as each has got.'
is "a write that one skips in a fold is found" "$(ranks "$turns; $turns" "$turns; write /u 8; write /w 8; $turns")" \
    'first differ at write 902 of iteration 0: on rank 0 it is dataset /v, component 0; on rank 1 it is dataset /w, component 0.'
is "and so is one that stops early" "$(ranks "$turns; $turns; close" "$turns; close")" \
    'first differ at write 901 of iteration 0: on rank 0 it is dataset /u, component 0; on rank 1 it is the closing of the file.'
mixed=$(awk 'BEGIN { for (i = 0; i < 1000; i++) print "write /" int(rand() * 4) " 8" }')
is "writes in no order are not taken to differ" "$(ranks "$mixed; $mixed; close" "$mixed; flush; $mixed; close")" \
    'of writes agree, as far as the traces tell.'
like "but their number is compared" "$(ranks "$mixed; $mixed; close" "$mixed; close")" '^first differ at write 1001 '

if have mpi && { [ "$IOT_N" -ge 2 ] || [ "$IOT_N" = -1 ]; }; then
    drive_ranks 2 IOTIMES_PRECISION=ns "watch; clock; mpi_init; takes 0.01; create a.h5
$(times_over 5 "$(times_over 500 '+0.02; write /u 8;' | xargs) @1 flush"); close"
    is "ranks' folds overlap as their calls did" "$(figures $latest/trace.[01].txt | cut -d . -f 1-4 | sed 's/\.0[0-9]*//g')" \
        '1 25 40000 0'
else
    skip "ranks' folds overlap as their calls did" "needs MPI, and N of at least 2"
fi
done_testing
