#!/bin/sh
# The tests' own checks fail when a job has crashed, or a tool has not answered.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# gives VERDICT DESCRIPTION CHECK ARGUMENT... makes a check whose result does not count.
gives() {
    verdict=$1 description=$2 check=$3
    shift 3
    like "$description" "$("$check" inner "$@" 2>&1)" "^$verdict [0-9]+ - inner\$"
}

gives ok "is passes on equal texts" is a a
gives 'not ok' "but not on others" is a b
gives 'not ok' "nor on empty ones" is '' ''
gives 'not ok' "nor on blank ones" is ' ' ' '
gives ok "unlike passes on a text without the pattern" unlike a b
gives 'not ok' "but not on one with it" unlike a a
gives 'not ok' "nor on an empty one" unlike '' a
gives 'not ok' "nor on a broken pattern" unlike a '['
gives ok "not_ok passes when a command says no" not_ok false
gives 'not ok' "but not when it is missing" not_ok ./missing
gives 'not ok' "nor when it is killed" not_ok sh -c 'kill -9 $$'

echo a >a
: >empty
gives ok "equal files are alike" ok alike a a
gives 'not ok' "empty ones are not" ok alike empty empty
is "outside prints the lines that a file lacks" "$(printf 'a\nb\n' | outside a)" b
is "or none" "$(echo a | outside a)" none
is "but nothing without input, or without the file" \
    "<$({ outside a <empty; outside missing <a; } 2>log)>" '<>'
is "existing tells a file from none" "$(existing a) $(existing missing)" "a none"

is "a run without findings has none" "$(findings "$fixture") $(late "$fixture")" "none none"
iotimes() {
    [ "$fault" = "is silent" ] || "$IOT_BUILD/tools/iotimes" "$@"
    [ "$fault" != "fails after its output" ]
}
for fault in "is silent" "fails after its output"; do
    is "a tool that $fault gives no answer" \
        "<$({ answer iotimes report "$fixture"; findings "$fixture"; late "$fixture"; member dumps "$fixture"; } 2>log)>" '<>'
done
done_testing
