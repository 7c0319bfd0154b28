#!/bin/sh
# Watched calls on a scripted clock become the dumps, streams and names that a user would expect.
# Each case is asked of the summary, and of the report on the traces alone.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"

# each FROM TO TEXT prints the text for each number, which replaces its &.
each() {
    seq "$1" "$2" | sed "s|.*|$3|"
}

play() {
    drive "watch; clock; init; $1; +1; finalize"
}

# figure KEY prints a value of the report on the traces.
figure() {
    answer iotimes report --format json "$latest"/trace.*.txt | sed -n "s/^  \"$1\": \\(.*\\),\$/\\1/p"
}

# counts DESCRIPTION DUMPS
counts() {
    is "$1" "$(summary job,,output calls) $(figure dumps)" "$2 $2"
}

# dumps DESCRIPTION DUMPS SCRIPT
dumps() {
    play "$3"
    counts "$1" "$2"
}

# names DESCRIPTION NAMES
names() {
    is "$1" "$(sed -n 's/^dataset,\(.*\),flush,.*/\1/p' $latest/summary.csv | xargs)" "$2"
    is "also in the traces" \
        "$(iotimes report --format csv "$latest"/trace.*.txt | sed 1d | cut -d , -f 2 | sort | xargs)" "$2"
}

# dump_rows COLUMNS prints those of each dump.
dump_rows() {
    grep '^dump,' $latest/summary.csv | cut -d , -f "$1" | xargs
}

big=1000000
dumps "a file for each dump" 3 "$(each 0 2 "create out&.h5; write /u $big; close")"
dumps "a file that is overwritten" 3 "$(each 0 2 "create out.h5; write /u $big; close")"
dumps "files that are written together" 3 "$(each 0 2 "+500; create a_&.h5; write /u $big; close; create b_&.h5; write /u $big; close")"
is "are one dump, with the time and bytes of both" "$(dump_rows 2,5,7)" \
    "$(each 0 2 'a_#.h5,2000000,0.006000000' | xargs)"
dumps "also with the program's work between them" 3 \
    "$(each 0 2 "+900; create a_&.h5; write /u $big; close; +100; create b_&.h5; write /v $big; close")"
dumps "files with the same names in them are dumps of their own" 2 \
    "create a.h5; write /u $big; close; create b.h5; write /u $big; close"
dumps "so is what follows the reading of a dump" 2 \
    "create a.h5; write /u $big; close; input a.h5; close; create b.h5; write /v $big; close"
dumps "blocks of one dump in files of one pattern" 3 \
    "$(each 0 2 "create s&_block0.h5; write /u $big; close; create s&_block1.h5; write /u $big; close")"
dumps "also where no word tells" 3 \
    "$(each 0 2 "+500; create s&_0.h5; write /u $big; close; create s&_1.h5; write /u $big; close")"
dumps "or where their number comes first" 3 \
    "$(each 0 2 "+500; create e1-&.h5; write /e1 $big; close; create e2-&.h5; write /e2 $big; close")"
names "which then stays in their names" '/e1 /e2'
dumps "but a first number that only rises counts dumps, however quick" 4 \
    "create o1.0.h5; write /u $big; close; $(each 2 4 "create o&.0.h5; write /u $big; close; +500")"
dumps "a folder's number does not hide the file's" 3 "$(each 0 2 "create run7/out&.h5; write /u $big; close")"

dumps "datasets that grow after each pause" 5 "create h.h5; $(each 1 5 "+100; write /u $big; write /v $big"); close"
dumps "a file that is opened again for each dump" 5 "$(each 1 5 "update h.h5; write /u $big; close")"
dumps "or for each variable" 3 \
    "$(each 1 3 "+200; update o&.h5; write /u $big; close; update o&.h5; write /v $big; close")"
dumps "slices in a row are one dump" 1 "create h.h5; $(each 1 50 "write /u $big"); close"
dumps "and so are slices that take a while to make, in a file for each dump" 3 \
    "$(each 0 2 "+1000; create o&.h5; write /u $big; +100; write /u $big; +100; write /u $big; close")"
is "whose making is the program's time" "$(summary job,,program mean_s) $(figure program_ms)" '0.600000000 600'
dumps "a history file that is begun anew now and then" 6 \
    "$(each 0 1 "create h&.h5; write /u $big; +100; write /u $big; +100; write /u $big; close; +100")"

dumps "a log beside the dumps makes none" 3 "file 1; create log.h5
$(each 0 2 "file 1; write /energy 8; sync; +100; write /energy 8; sync; +100; file 0; create o&.h5; write /u $big; close")"
dumps "two open files are not a dump for each write" 1 \
    "create a.h5; file 1; create b.h5; $(each 1 100 'file 0; write /a 8; file 1; write /b 8')"
plots=$(each 1 3 "+100; create p&.h5; write /u $big; close")
checkpoint="create c.h5; write /all $big; close"
dumps "plots and checkpoints" 8 "$plots; $checkpoint; $plots; $checkpoint"
is "are streams of their own" "$(dump_rows 25)" '0 0 0 1 0 0 0 1'

dumps "numbered groups" 100 "create a.h5; $(each 1 100 'group /g&; write /g&/rho 800; write /g&/id_1 800; write /g&/id_2 800')"
names "fold their number, and keep those within a dump" '/g#/id_1 /g#/id_2 /g#/rho'
is "with all their bytes" "$(summary 'dataset,/g#/rho,flush' calls bytes ranks)" '100 80000 1'
dumps "levels are parts of a dump" 2 "$(each 1 2 "create p&.h5; write /level_0/u $big; write /level_1/u $big; close")"
names "and stay apart" '/level_0/u /level_1/u'
dumps "a dataset for each step" 3 "create a.h5; $(each 1 3 "+100; write /t2m_& $big")"
names "folds only the number that changes" '/t2m_#'
dumps "groups that are named by the time, however it is spelt" 5 \
    "create a.h5; $(for time in 0 0.5 1 1_5 2e-01; do echo "+100; write /t=$time/u $big"; done)"
is "are one stream" "$(dump_rows 25)" '0 0 0 0 0'
dumps "a dataset that is named after its write" 3 "create a.h5; $(each 1 3 "write NULL $big; name /step&/u")"
is "is in the dump that its name begins" "$(dump_rows 5)" "$big $big $big"
names "under that name" '/step#/u'
play "create a.h5; $(each 1 5000 'write /rho_& 64'); write /checkpoint $big"
names "more names than the totals hold leave room for others" '/checkpoint /rho_#'

dumps "steps that the program names" 2 \
    "create a.h5; +50; write 10:E $big; +30; write 10:B $big; +500; write 20:E $big; write 10:B 8; close"
is "hold the time that went into preparing a write" \
    "$(summary field,B,prepare mean_s) $(summary job,,output mean_s) $(figure ms) $(dump_rows 24)" \
    '0.030000000 0.036000000 36 10 20'

play "create a.h5; write /u $big; write /v $big failed; close"
is "a failed write has no bytes" "$(summary job,,output calls bytes) $(summary job,,failed calls count) $(figure bytes)" \
    "1 $big 0 1 $big"
play "create a.h5; write /u $big; close; create a.h5; write /u $big; close failed; create b.h5 failed"
is "nor has a dump whose file cannot be closed, or made" \
    "$(summary job,,output calls bytes) $(summary job,,failed calls) $(summary dataset,/u,flush bytes)" "1 $big 2 $big"
is "also in the traces" "$(figure dumps) $(figure bytes) $(figure failed_dumps)" "1 $big 2"
play "update a.h5 failed; create a.h5 failed; update a.h5; write /u $big; close"
is "trying the ways to open a file is no failure" \
    "$(summary job,,output calls) $(summary job,,failed calls count) $(figure dumps) $(figure failed_dumps)" '1 0 0 1 0'
field='field_begin E 80 1; component_flush 0; +1'
drive "clock; iteration_begin 1; $field; iteration_end
iteration_begin 2; $field; event Output%20failed:%20full; iteration_end"
is "the API's dump fails by its note" \
    "$(summary job,,output calls bytes) $(summary job,,failed calls) $(summary field,E,flush bytes)" '1 80 1 80'

play "iteration_begin 1; create a.h5 failed; $field; iteration_end
iteration_begin 2; create a.h5 failed; update a.h5; $field; write /E 80; close; iteration_end
iteration_begin 3; update a.h5; $field; write /E 80 failed; close; iteration_end
iteration_begin 4; update a.h5; $field; write /E 80; close failed; iteration_end"
is "or by a watched call in it that loses data" \
    "$(summary job,,output calls bytes) $(summary job,,failed calls) $(figure failed_dumps) $(figure bytes)" '1 80 3 3 80'
dumps "a dump of the API that names no field" 2 \
    "$(each 1 2 "iteration_begin &; create a&.h5; write /u $big; write /v 8; write /v 8; close; iteration_end")"
names "has the names of its writes" '/u /v'
is "and their bytes and time" "$(summary job,,output bytes) $(figure bytes) $(summary dataset,/v,flush calls mean_s)" \
    '2000032 2000032 4 0.004000000'

play "update r.h5; read /u $big; open /v; read /v $big; write /u 8; open /w; close"
is "what is opened in a file that has only been read is reading" \
    "$(summary job,,read mean_s) $(summary job,,output mean_s) $(figure read_ms)" '0.003000000 0.004000000 3'
play "input r.h5; read /u $big; close; +10; create a.h5; write /u 8; close"
is "reading is counted apart" "$(summary job,,read bytes mean_s) $(summary job,,output bytes mean_s)" \
    "$big 0.003000000 8 0.003000000"
is "also in the traces" "$(figure read_bytes) $(figure read_ms) $(figure ms)" "$big 3 3"

play 'create a.h5; queue /u 300; queue /v 100; complete 40 unfinished; complete 40; complete 40; close'
is "a wait is shared by the bytes that it completes" \
    "$(summary dataset,/u,flush calls bytes mean_s) $(summary dataset,/v,flush mean_s)" '1 300 0.061000000 0.021000000'
play 'create a.h5; batch /u 300; batch /v 100; complete 40; batch /u 300; complete 0 failed; close'
is "and so is a call that writes several" \
    "$(summary dataset,/u,flush calls bytes mean_s) $(summary dataset,/v,flush bytes mean_s) $(figure bytes)" \
    '1 300 0.030000000 100 0.010000000 400'

play 'create a.h5; nest /u 80; close'
layers() {
    for call in 'hdf5 write' 'hdf5 sync' 'mpi wait'; do summary "api,$1,$call" mean_s; done | xargs
}
is "nested calls have their own time under the outermost one's name" \
    "$(summary dataset,/u,flush mean_s) $(layers /u)" '0.007000000 0.001000000 0.002000000 0.004000000'
is "and no lines" "$(descriptions | sed -n '/^Begin write/,/Back/p')" 'Begin write dataset /u
>Component 0 flush: 80 bytes
>Back in the program'
play 'iteration_begin 1; field_begin E 80 1; create a.h5; component_flush 0; nest /u 80; iteration_end'
is "a phase of the program's is the outermost call" \
    "$(summary job,,output calls bytes) $(layers E) $(descriptions | wc -l)" '1 80 0.001000000 0.002000000 0.004000000 4'

dumps "more dumps than the list holds are all counted" 5000 "$(each 1 5000 '+7; create o&.h5; write /u 8000; close')"
is "with their time and bytes" "$(summary job,,output bytes min_s max_s)" '40000000 15.000000000 15.000000000'
play "$(each 1 5000 '+7; create o&.h5; +2; write /u 8000; close')"
is "and the program's time in them" "$(summary job,,program mean_s) $(figure program_ms)" '10.000000000 10000'
ok "in a bounded number of rows" test "$(grep -c '^dump,' $latest/summary.csv)" -le 1024

if have mpi && { [ "$IOT_N" -ge 3 ] || [ "$IOT_N" = -1 ]; }; then
    drive_ranks 3 "watch; clock; mpi_init
$(each 0 1 "+500; @1 +3; @2 +6; update o&.h5; @0 write /rank_0/u $big; @1 write /rank_1/u $big; @2 write /rank_2/u $big; close; @0 +6; @1 +3")"
    counts "ranks that take turns make one dump" 2
    is "which takes as long as all of them" "$(dump_rows 6,7,10)" '3,0.009000000,0.003000000 3,0.009000000,0.003000000'
    names "a number that differs from rank to rank is folded" '/rank_#/u'
    is "with each rank's share" "$(summary 'dataset,/rank_#/u,flush' ranks max_bytes)" '3 2000000'
    drive_ranks 2 "watch; clock; mpi_init; @1 +100
$(each 0 2 "@0 create o&0.h5; @1 create o&5.h5; write /u $big; close; +200")"
    counts "writers that take turns from dump to dump" 6
    drive_ranks 2 "watch; clock; mpi_init; @1 +100
$(each 0 2 "@0 create o&.0.h5; @1 create o&.1.h5; write /u $big; close; +200")"
    counts "are not taken for a rank that is late" 3

    # part RANK DUMP: a file of the rank's, while the other computes.
    part() {
        echo "@$1 create o$2.$1.h5; @$1 write /u $big; @$1 close; @$((1 - $1)) +3"
    }
    for late in '2 3' 3 '0 3'; do
        drive_ranks 2 "watch; clock; mpi_init
$(for dump in 0 1 2 3; do
            echo +500 && part 0 $dump
            case $late in *$dump*) part 1 $dump ;; esac
        done)"
        counts "a rank that has only the dumps $late joins those" 4
        is "and adds no time of the program's" "$(summary job,,program mean_s) $(figure program_ms)" '0.000000000 0'
    done
    drive_ranks 2 "watch; clock; mpi_init; $(for dump in 0 1 2; do part 0 $dump && part 1 $((dump + 1)) | sed 1q; echo +500; done)"
    counts "files that are numbered otherwise, but written together" 3
    for script in 'create o&.h5; define /u; WRITE /u; close' 'define /Step&/u; WRITE /Step&/u'; do
        drive_ranks 2 "watch; clock; mpi_init; create all.h5
$(each 0 1 "+500; $script" | sed "s|WRITE \([^;]*\)|@0 write \1 $big; @1 +1|")
$(each 2 3 "+500; $script" | sed "s|WRITE \([^;]*\)|write \1 $big|")"
        is "a rank has nothing to write at first, in: $script" "$(dump_rows 5)" '1000000 1000000 2000000 2000000'
        is "also in the traces" "$(iotimes report --format csv --by iteration "$latest"/trace.*.txt | sed 1d | cut -d , -f 13 | xargs)" \
            '1000000 1000000 2000000 2000000'
    done
    drive_ranks 2 "watch; clock; mpi_init; $(part 0 0; part 1 0; echo +500; part 0 1); @1 create o1.1.h5 failed"
    is "a file that one rank cannot create fails the dump" \
        "$(summary job,,output calls bytes) $(summary job,,failed calls) $(figure failed_dumps)" '1 2000000 1 1'
    drive_ranks 2 "watch; clock; mpi_init; $(each 1 3 "+500; @0 iteration_begin &; +1; $(part 1 '&'); @0 iteration_end")"
    counts "what others write during a dump of the API is part of it" 3
    is "with its bytes" "$(dump_rows 5)" "$big $big $big"
else
    skip "ranks that take turns make one dump" "needs MPI, and N of at least 3"
fi
done_testing
