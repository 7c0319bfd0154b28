#!/bin/sh
# The command line: help, misuse, finding the run, and writing files.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

for command in '' report export timeline diff status; do
    run iotimes $command --help
    like "iotimes $command --help has an example" "$status $(echo "$stdout" | tr '\n' ' ')" \
        "^0 Usage: iotimes $command.*Example:"
    unlike "and fits 80 columns" "$stdout" '.{81}'
    is "iotimes $command --version gives the release" "$(iotimes $command --version)" "iotimes $IOT_VERSION"
done
options=$(sed -n 's/^ *\(-o, \)*--\([a-z]*\).*/\2/p' "$IOT_SRC/tools/help.txt" | sort -u)
for option in $options; do
    ok "the man page has --$option" grep -q -e "\\\\-\\\\-$option" "$IOT_SRC/docs/iotimes.1"
done

run iotimes
is "no command is wrong usage" "$status" 2
refused "so is an unknown one" 2 "'reprot' is not a command" reprot
refused "an unknown option" 2 'report has no option --bye' report --bye rank "$fixture"
refused "a missing value" 2 '--by needs a value' report "$fixture" --by
refused "an unknown table" 2 "--by cannot be 'colour': choose from iteration" report --by colour "$fixture"
refused "another command's format" 2 "--format cannot be 'json'" export --format json "$fixture"
refused "a falling range" 2 "--rank cannot be '3-1'" report --rank 3-1 "$fixture"
refused "two tables in one CSV file" 2 'one table' report --format csv --by rank,iteration "$fixture"
refused "a threshold that is no number" 2 "--threshold cannot be 'ten'" diff --threshold ten a b
refused "a floor in percent" 2 "--floor cannot be '5%'" diff --threshold 10 --floor 5% a b
refused "a floor that would have no effect" 2 '--floor needs --threshold' diff --floor 5 a b
refused "a diff of one run" 2 'two runs' diff "$fixture"
like "a missing awk is named" "$(with_awk no-such-awk iotimes report "$fixture" 2>&1)" "awk 'no-such-awk'"

refused "without a run, the default folder is named" 1 'iotimes-out: no such' report
mkdir -p iotimes-out/old iotimes-out/new
cp "$fixture/trace.0.txt" iotimes-out/old
cp "$fixture"/trace.* iotimes-out/new
touch -t 202001010000 iotimes-out/old
is "without a link, the newest run is read" "$(member traced_ranks)" 2
ln -s old iotimes-out/latest
is "with one, the run that it points at" "$(member traced_ranks)" 1
ln -s "$IOT_BUILD/tools/iotimes" linked
ok "the command works through a link" answer ./linked report

escape=$(printf '\033')
unlike "a pipe gets no colour" "$(answer iotimes report)" "$escape"
like "unless it is asked for" "$(iotimes report --color always)" "$escape"
unlike "every table fits 80 columns" \
    "$(answer iotimes report --mpi counts "$fixture")" '.{81}'
unlike "also those of --by" "$(answer iotimes report --by iteration,rank,slice "$fixture")" '.{81}'

echo precious >page.html
echo prose >prose.txt
run iotimes timeline prose.txt -o page.html
like "a failure leaves an older page as it was, and nothing else" \
    "$status $(cat page.html* | xargs) $stderr" '^1 precious iotimes: prose.txt:1: '
for awk in $(awks); do
    for command in report export timeline status 'diff iotimes-out'; do
        if [ -c /dev/full ]; then
            # shellcheck disable=SC2086 # diff needs a second run
            stderr=$(with_awk "$awk" iotimes $command iotimes-out 2>&1 >/dev/full)
            like "a full disk fails ${command% *} under $awk" "$? $stderr" '^1 .*No space'
        else
            skip "a full disk fails ${command% *} under $awk" "needs /dev/full"
        fi
    done
done
if [ -c /dev/full ]; then
    run iotimes export -o /dev/full
    like "also where -o names it" "$status $stderr" '^1 .*No space'
else
    skip "also where -o names it" "needs /dev/full"
fi
refused "a missing folder is named" 1 'absent/page.html: cannot write' timeline -o absent/page.html
cp "$fixture/trace.0.txt" input.txt
refused "an input is not overwritten" 2 'is an input too' export input.txt -o ./input.txt
rm page.html && iotimes timeline -o page.html
unlike "the page refers to nothing outside it" "$(cat page.html)" 'src=|href=|https?:|url\(|@import'
mkdir temporary
run answer env TMPDIR="$PWD/temporary" "$IOT_BUILD/tools/iotimes" report - <input.txt
is "no temporary file stays behind" "$status $(ls -A temporary)" "0 "
done_testing
