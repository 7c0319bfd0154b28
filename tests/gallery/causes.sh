#!/bin/sh
# Each planted cause is the first finding, and goes away with the cause.
# shellcheck source=tests/gallery/lib.sh
. "$(dirname "$0")/lib.sh"
need IOT_LARGE

scenes >list
while read -r program name count finding mark; do
    if ! can_play "$program" "$mark"; then
        skip "$program $name" "needs its library"
        continue
    fi
    play "$program" "$name" "$count"
    case $name in killed) ended=1 ;; *) ended=0 ;; esac
    is "$program $name is $finding" "$((status != 0)) $(found | head -n 1)" "$ended $finding"
    case $name in
    order) like "which status says too" "$("$iotimes" status | xargs)" 'in another order' ;;
    failure) like "with its error" "$json" 'ENOENT: the folder does not exist' ;;
    fill-values | structure | chunk-cache) is "and the only one" "$(found | xargs)" "$finding" ;;
    esac
    [ "$program" != netcdf ] || unlike "in netCDF's terms" "$json" 'H5[A-Z]'
    diag "$("$iotimes" report | sed -n '/^Findings/,/^$/p')"
    play "$program" "$name" "$count" fixed
    is "and is not once it is fixed" "$status $(found | grep -cx "$finding") $(runs)" "0 0 1"
done <list

if can_play netcdf; then
    play netcdf healthy 1
    is "records that a cache keeps until the close make no slow dump" "$status $(total job,,output calls) $(found)" "0 3 none"
fi
done_testing
