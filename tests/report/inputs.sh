#!/bin/sh
# Traces as people really have them give the clean file's result, or a message with the cause.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

grep -v '^#' "$fixture/trace.0.txt" >clean.txt
result() {
    iotimes report --format json "$@" 2>&1 && iotimes export "$@" 2>&1
}
answer result clean.txt >expected

# same DESCRIPTION FILE
same() {
    result "$2" >got
    ok "$1" alike expected got
}

# variant DESCRIPTION COMMAND... filters the clean trace through the command.
variant() {
    description=$1
    shift
    "$@" <clean.txt >variant.txt
    same "$description" variant.txt
}

cr=$(printf '\r')
variant "tabs turned to spaces" expand
variant "CRLF" sed "s/\$/$cr/"
variant "CR alone" tr '\n' '\r'
variant "no-break spaces, as a browser copies them" sed "s/[ $tab]/$(printf '\302\240')/g"
variant "a log's colours" sed "s/[A-Z].*/$(printf '\033')[32m&$(printf '\033')[0m/"
variant "spaces around lines" sed 's/.*/  & /'
variant "a BOM before the first event" sed -e 1d -e "2s/^/$(printf '\357\273\277')/"
variant "blank lines" sed G
variant "mixed precision" sed -e "s/^\\([0-9]*[05]\\)$tab/\\1.000$tab/" -e "s/^\\([0-9]*[28]\\)$tab/\\1.000000$tab/"
variant "decimal commas" sed 's/^[0-9][0-9]*/&,000/'
variant "PIConGPU's readable timestamps" sed 's/^171647298\(.\)/2024-05-23 14:03:0\1./'
variant "ISO timestamps" sed 's/^171647298\(.\)\(...\)/2024-05-23T14:03:0\1.\2Z/'
variant "ISO timestamps with a zone" sed 's/^171647298\(.\)\(...\)/2024-05-23T16:03:0\1.\2+02:00/'
variant "gzip, whatever the name" gzip
for size in 3,000,001 3.000.001 '3 000 001' +03000001 3000001.0 3.000001e6; do
    variant "a field's size spelled $size" sed "s/: 3000001 /: $size /"
done
variant "slices' and writes' sizes with separators" sed 's/: \([14]\)000000 bytes/: \1,000,000 bytes/'
variant "words after a size" sed -e 's/ cells$/& (coarse: 2)/' -e 's/ offset 0$/& !/' -e 's/0 bytes$/& or so/'
variant "a size alone" sed 's/ bytes for .*/ Bytes/'
printf %s "$(cat clean.txt)" >variant.txt
same "no newline at the end" variant.txt
{
    printf '%s\n' 'Trace of the big run' '100 200 steps done' '2024-05-23 16:03:04 INFO starting'
    sed '12a\
slurmstepd: 50 % done' clean.txt
    echo 'Job finished. Done.'
} >variant.txt
same "a title and job-log lines" variant.txt

# shellcheck disable=SC2016 # it is not meant to expand
for name in a=b.log 'with space' "it's \$(here).gz" -dash 'back\slash' "$(printf 'new\nline')"; do
    gzip <clean.txt >"./$name"
    iotimes export -- "$name" >got 2>&1
    is "a file called $(echo "$name" | tr '\n' ' ')is read" "$(cat got)" "$(answer iotimes export clean.txt)"
done
is "standard input" "$(member ms - <clean.txt)" 234
is "gzip on standard input" "$(gzip <clean.txt | member ms -)" 234
is "several ranks in one stream" "$(cat "$fixture"/trace.* | member ms -)" 250

sed "s/^\\([0-9]*\\)$tab/\\1.250$tab/" clean.txt >decimals.txt
for locale in de_DE.UTF-8 C.UTF-8; do
    for awk in $(awks); do
        program=$awk
        [ "$awk" != busybox ] || program='busybox awk'
        is "the joined file runs alone under $awk in $locale" \
            "$(LC_ALL=$locale $program -v format=json -f "$IOT_BUILD/tools/iotimes.awk" decimals.txt 2>&1)" \
            "$(LC_ALL=$locale iotimes report --format json clean.txt)"
    done
done

mkdir picongpu
cp clean.txt picongpu/PIC_openPMD_TimeTrace_0.txt
gzip <clean.txt >picongpu/PIC_openPMD_TimeTrace_16.txt.gz
is "PIConGPU's files tell their ranks by name" "$(table rank 1 picongpu)" "0 16"
is "a field may lack its size" "$(sed 's/: 3000001.*//' clean.txt | table name 2,9 --name E -)" E,0
for size in '2.9 MiB' 'n/a bytes' '-1 bytes' '100.000 bytes' '1.5 bytes'; do
    sed "s|: 3000001 bytes|: $size|" clean.txt >size.txt
    is "a size of '$size' leaves the field its name and time" "$(table name 2,3,9 --name E size.txt 2>warnings)" E,88,0
    like "and is warned of" "$(cat warnings)" "size.txt:7: the size in '$size for .* is not counted"
done
sed 's/prepare: 4000000 bytes/prepare: 4 MB/' clean.txt >size.txt
is "a slice keeps its phases then" "$(table name 5,6,9 --name e size.txt 2>warnings)" 12,46,0
like "and is warned of too" "$(cat warnings)" "size.txt:18: the size in '4 MB for"
is "a colon and a number may be part of a name" \
    "$(sed 's/field E: .*/field level: 2 cells/' "$fixture/trace.0.txt" | table name 2 --name 'l*' - 2>&1)" \
    'level: 2 cells'

cat "$fixture/trace.0.txt" >restart.txt
sed -e 's/run=fixture/run=second/' -e 's/^17164729/17164829/' "$fixture/trace.0.txt" >>restart.txt
is "a restart adds its dumps" "$(member dumps restart.txt) $(member ms restart.txt)" "4 468"
is "and is no finding" "$(findings restart.txt)" none
{ printf %s "$(sed '/Component 1 flush/q' clean.txt)" && sed 's/^17164729/17164829/' clean.txt; } >killed.txt
is "a restart's header on a killed run's last line ends that run" \
    "$(member dumps killed.txt) $(member unfinished_dumps killed.txt) $(member ms killed.txt)" "2 1 263"
is "the field that it died in counts no bytes" "$(member bytes killed.txt)" 16000002

for cut in 17164 "1716472989000${tab}3" "1716472989000${tab}3${tab}Beginning it"; do
    { cat clean.txt && printf %s "$cut"; } >cut.txt
    like "a last line cut to '$cut' is reported" "$(table finding 1- cut.txt)" \
        '^incomplete.*cut.txt:58 is cut short'
done
sed '$s/ne\.$//' clean.txt >cut.txt
is "an iteration whose last line is cut is not whole" "$(member dumps cut.txt) $(findings cut.txt)" \
    "1 incomplete,0,"
like "the export warns of it" "$(iotimes export cut.txt 2>&1 >/dev/null)" 'Iteration 100 is unfinished'
grep -v "${tab}Done" "$fixture/trace.0.txt" >unclosed.txt
run iotimes report --by finding --format csv unclosed.txt
like "a dump that a live program never ended is reported" "$stdout" 'did not end some dumps on rank 0'
unlike "and not as a kill" "$stdout" killed
gzip <clean.txt >whole.gz
dd if=whole.gz of=cut.gz bs=1 count=$(($(wc -c <whole.gz) - 6)) 2>/dev/null
like "a cut gzip file is reported" "$(table finding 1- cut.gz)" 'cut.gz could not be decompressed'

sed -e '/Component 1 flush/a\
# gap thread=0 reason=dropped events=60' -e 's/dropped=0/dropped=120/' "$fixture/trace.0.txt" >gap.txt
is "dropped events are counted" "$(member dropped_events gap.txt)" 120
like "and reported" "$(table finding 1- gap.txt)" '^incomplete.*120 events of rank 0 were dropped'
is "the time around a gap belongs to no phase" "$(member ms gap.txt)" 214
sed -e 's/reason=dropped/reason=paused/' -e 's/dropped=120/dropped=0/' gap.txt >paused.txt
like "a pause is mentioned" "$(iotimes report paused.txt | xargs)" 'was paused.*Nothing stands out'

sed '10s/^17164729/17x64729/' clean.txt >damaged.txt
like "a damaged line gets a warning" "$(iotimes report damaged.txt 2>&1 >/dev/null)" \
    'damaged.txt:10: skipped'
is "a timestamp that lost a digit is not taken for a time" "$(sed '10s/^17/1/' clean.txt | member ms - 2>/dev/null)" 234
sed '10s/^17164729/17164719/' clean.txt >back.txt
like "so does time that goes back" "$(iotimes export back.txt 2>&1 >back.csv)" 'back.txt:10: .* goes back'
unlike "which gives no negative duration" "$(cat back.csv)" ,-
printf '%s\t%s\t%s\n' '2024-10-27 02:59:59.900' 0 'Beginning iteration 1' \
    '2024-10-27 02:00:00.100' 200 Done. >summer.txt
is "the end of summer time is not time that goes back" "$(member ms summer.txt)" 200

echo 'Dear diary' >prose.txt
: >empty.txt
printf '\377\376t\0' >wide.txt
sed 's/format=1/format=4/' "$fixture/trace.0.txt" >newer.txt
sed 's/run=fixture/run=other/' "$fixture/trace.1.txt" >other.txt
cp "$fixture/trace.0.txt" copy.txt
mkdir nothing
refused "prose is not a trace" 1 'prose.txt:1: not a trace' report prose.txt
refused "nor is an empty file" 1 'empty.txt: the file is empty' report empty.txt
refused "UTF-16 is named" 1 'wide.txt:1: .*UTF-16' report wide.txt
refused "a newer format is refused" 1 'newer.txt:2: trace format 4' report newer.txt
refused "two runs are not mixed" 1 'other.txt:2: this is of run other, but .* fixture' \
    report "$fixture/trace.0.txt" other.txt
refused "nor two files of a rank" 1 'copy.txt:[0-9]+: a second trace of rank 0' report "$fixture" copy.txt
refused "nor is a file counted twice" 1 'clean.txt: this file was given twice' report clean.txt clean.txt
sed 's/^17164729/17164829/' clean.txt >later.txt
refused "traces that name no run are told apart by their times" 1 \
    'later.txt:2: .* 2.78 h after clean.txt has ended its first dump, so it is of another run' \
    report later.txt clean.txt
ahead=30000
printf '%s\n' '1 Beginning iteration 0' '0 Done.' | lay_out >skewed.txt
run iotimes report clean.txt skewed.txt
like "what a wrong clock may explain is a warning" "$status $stderr" '^0 .*warning: skewed.txt:1: .* 29.8 s after'
ahead=0
printf '%s\n' '200000 Beginning iteration 0' '0 Done.' | lay_out >waiting.txt
ahead=199000
printf '%s\n' '1000 Beginning iteration 0' '0 Done.' | lay_out >tardy.txt
ahead=0
run answer iotimes report waiting.txt tardy.txt
is "a rank that is minutes late for the first dump is of the same run" "$status $stderr" "0 "
sed 1q waiting.txt >hung.txt
run iotimes status hung.txt tardy.txt
like "and may be, if that dump never ended" "$status $stderr" '^0 .*warning: tardy.txt:1: '
refused "a missing file is named" 1 'absent: no such file' report absent
refused "so is a folder without a run" 1 'nothing: no run here' report nothing

lay_out >hostile.txt <<END
1 Beginning iteration 1
1 Begin write field =cmd|</script><b>"\\\\x41\\x1b[2J$(printf '\033\302\233\377\342\200\256')é: 8 bytes for 1 cells
900 >Component @x\\n prepare
1 >Component 0 flush
1 Begin write field $(yes 語 | sed 3000q | tr -d '\n')
1 >Component 0 flush
0 Done.
END
answer iotimes report --by name,slice hostile.txt >hostile.out
unlike "no control character reaches the terminal" \
    "$(tr '\0' '\1' <hostile.out | sed -e 's/語//g' -e 's/é//g')" '[^ -~]'
unlike "long and wide names fit 80 columns" "$(sed -e 's/語/../g' -e 's/é/./g' hostile.out)" '.{81}'
like "a spreadsheet gets no formula" "$(iotimes export hostile.txt)" "^0,1,field,\"'=cmd.*\",\"'@x"
iotimes report --format json --by slice hostile.txt >report.json
valid_json "the report stays JSON" report.json
iotimes export --format chrome hostile.txt -o chrome.json
valid_json "so does the export" chrome.json
unlike "a name cannot end the page's script" "$(answer iotimes timeline hostile.txt)" '</script><b>'
done_testing
