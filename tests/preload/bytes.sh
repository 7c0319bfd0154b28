#!/bin/sh
# Every read, write and copy has its dataset's name and its real bytes.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
need hdf5

check() {
    traced "$1" sizes
    is "$2: the bytes are those selected, as the file holds them" "$(told) $(moved flush)" "0 /chunk 800
/grown 2400
/late 800
/moved 8
/narrowed 800
/part 80
/points 24"

    traced "$1" selections
    is "$2: a dataspace that is used again has the size of its latest selection" "$(told) $(moved flush | xargs)" \
        "0 /a 100 /b 3 /c 10 /d 2 /e 7 /g 100 /h 5 /i 11 /j 1"

    traced "$1" moves
    is "$2: open objects follow a group that moves, and no others do" "$(told) $(moved flush | xargs)" \
        "0 /draft/inside 24 /drafts 16 /final/inside 8 /final/new 800"

    traced "$1" ways
    is "$2: a dataset has its path by any way that spells it" "$(told) $(moved flush | xargs)" \
        "0 (unnamed) 320 /g/d 184"
    is "$2: and always its file" "$(events | grep '^In hdf5 file' | sort -u)" "In hdf5 file a.h5"

    traced "$1" variable
    is "$2: variable-length data count by their selected contents" "$(told) $(moved flush | xargs)" \
        "0 /by-file 7 /by-memory 7 /record 21 /rows 104 /texts 12"
    is "$2: also when they are read" "$(moved read)" "/texts 12"

    traced "$1" copies
    is "$2: a copy has the bytes that it stores, under its own name" "$(told) $(moved flush | grep -v '^/g/' | xargs)" \
        "0 /group 1200 /replaced 400 /seen 800 /unseen 800"

    traced "$1" chunks
    is "$2: a chunk that is read as it is has its size" "$(told) $(moved read)" "0 /chunk 800"

    traced "$1" failures
    is "$2: a write that fails has no bytes" "$(told) $(moved flush) $(events | grep -c '^Failed$')" "0 /values 800 2"
    is "$2: and a file that cannot be made is a failed dump" \
        "$(total job,,output calls bytes) $(total job,,failed calls)" "1 800 1"

    traced "$1" virtual
    like "$2: bytes that cannot be had without harm are said to be missing" "$(told)" \
        '^0 an HDF5 call on /virtual counts as 0 bytes'
    is "$2: and those that the arguments give count" "$(total dataset,/virtual,read bytes)" 800
}

check "$programs/bytes" "this HDF5"
if ! have sanitizer && compile_newer newer bytes.c; then
    check ./newer "a newer HDF5"
    HDF5_VOL_CONNECTOR='pass_through under_vol=0;under_info={}' traced ./newer sizes
    is "under another connector, what was seen of a dataset is enough" \
        "$status $(moved flush | grep -v narrowed | xargs)" \
        "0 /chunk 800 /grown 2400 /late 800 /moved 8 /part 80 /points 24"
else
    skip "a newer HDF5" "needs a second HDF5, and no sanitizer"
fi
done_testing
