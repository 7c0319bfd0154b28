#!/bin/sh
# The awk program's calls run one way, and each of its globals has one file that writes it.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

check() {
    (cd "$1" && awk -f "$IOT_SRC/tests/report/layers.awk" ./*.awk ./*/*.awk 2>&1)
}

set -- "$IOT_SRC"/tools/awk/*.awk "$IOT_SRC"/tools/awk/*/*.awk
is "the program keeps its shape" "$(check "$IOT_SRC/tools/awk")" "checked $# files, and 1 call to the reader"
is "and all of it is joined" "$(grep -c '^function ' "$IOT_BUILD/tools/iotimes.awk")" "$(cat "$@" | grep -c '^function ')"

# planted DESCRIPTION FILE STATEMENT PATTERN
planted() {
    rm -rf copy
    cp -R "$IOT_SRC/tools/awk" copy
    chmod -R u+w copy
    printf 'function planted() {\n    %s\n}\n' "$3" >>"copy/$2"
    like "the check finds $1" "$(check copy)" "$4"
}
planted "a call upward" read/lines.awk 'add_finding()' 'lines.awk calls upward: add_finding'
planted "a global that is read from below" lib/text.awk 'return Job["ms"]' 'text.awk reads upward: Job'
planted "a second call to the reader" model/rows.awk 'next_line()' 'another call to the reader'
planted "a view's call to the reader" views/export.awk 'next_record()' 'export.awk makes another call'
planted "a cycle" model/rows.awk 'complete_model()' 'rows.awk is in a cycle'
planted "a second writer" views/report.awk 'Job[Row[1], "ms"] += 1' 'Job is written by .*job.awk and .*report.awk'
planted "one that writes through a function" views/report.awk 'clear(Job)' 'Job is written by'
planted "a local that is not declared" lib/text.awk 'for (i in Code) ;' 'does not declare the local i'
done_testing
