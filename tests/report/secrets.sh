#!/bin/sh
# The library and the report mask the same secrets in a command, and nothing else: see secrets.txt.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

sed -e '/^#/d' -e 's/~~//g' "$IOT_SRC/tests/report/secrets.txt" >cases
sed -e 's/<<//g' -e 's/>>//g' cases >given
sed 's/<<[^>]*>>/***/g' cases >masked
tab=$(printf '\t')

# as_json writes each line as the inside of a JSON array.
as_json() {
    sed -e 's/[\\"]/\\&/g' -e "s/$tab/\", \"/g" -e 's/.*/"&"/'
}

# as_typed writes each line as the report's JSON has a command.
as_typed() {
    while IFS= read -r line; do
        as_words "$line" | tr '\n' ' ' | sed -e 's/ $//' -e 's/[\\"]/\\&/g'
        echo
    done
}

as_words() {
    printf '%s\n' "$1" | tr '\t' '\n' | sed "/[][ \"'\\\\;&|(){}*?]/{s/'/'\"'\"'/g; s/.*/'&'/;}"
}

# reported prints the command that the report finds in a run.json of each line.
reported() {
    as_json | while IFS= read -r words; do
        printf '{"format": 1, "command": [%s]}\n' "$words" >old/run.json
        iotimes report --format json old | sed -n 's/^ *"command": "\(.*\)",$/\1/p'
    done
}

mkdir old
cp "$fixture/trace.0.txt" old
as_typed <masked >expected
for awk in $(awks); do
    with_awk "$awk" reported <given >got
    ok "$awk masks them in the run.json of an older release" alike expected got
done
reported <masked >got
ok "and leaves a masked command as it is" alike expected got

if have tracer; then
    set -f
    while IFS= read -r line; do
        rm -rf iotimes-out
        # shellcheck disable=SC2086 # split at tabs
        (IFS=$tab && "$IOT_BUILD/tests/report/any-arguments" $line)
        sed -n 's/^ *"command": \["[^"]*", \(.*\)\],$/\1/p' iotimes-out/latest/run.json
    done <given >got
    as_json <masked >expected
    ok "the library writes none of them into run.json" alike expected got
fi
done_testing
