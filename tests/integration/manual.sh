#!/bin/sh
# The manual keeps up with the code: its links, its excerpts and its list of calls.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

links=$(for page in "$IOT_SRC"/README.md "$IOT_SRC"/docs/*.md; do
    grep -o '](\([^)#]*\)' "$page" | cut -c 3- | grep -v :// | while read -r target; do
        if [ -e "$(dirname "$page")/$target" ]; then echo found; else echo "$page: $target"; fi
    done
done)
is "every link leads somewhere" "$(echo "$links" | sort -u)" found

# The examples are built and run by other tests, so an excerpt of one is known to work.
sed 's/^ *//' "$IOT_SRC"/docs/examples/* >examples
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```\(c\|cpp\|fortran\|python\)$/,/^```$/{/^```/!s/^ *//p;}' "$IOT_SRC"/README.md "$IOT_SRC"/docs/*.md >excerpts
ok "the manual shows code" test -s excerpts
is "all of which is from the examples" "$(outside examples <excerpts)" none

grep -ohw 'iotimes_[a-z_]*' "$IOT_SRC"/docs/*.md >manual
sed -n 's/^IOTIMES_API .*[ *]\(iotimes_[a-z_]*\)(.*/\1/p' "$IOT_SRC"/include/*.h >calls
ok "the headers declare calls" grep -qx iotimes_init calls
is "each of which the manual names" "$(outside manual <calls)" none

done_testing
