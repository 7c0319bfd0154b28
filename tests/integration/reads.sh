#!/bin/sh
# The API's reads are counted apart from output, wherever they stand.
# shellcheck source=tests/integration/announced.sh
. "$(dirname "$0")/announced.sh"

# reads DESCRIPTION 'READ-MS READ-BYTES OUTPUT-MS BYTES DUMPS' SCRIPT
reads() {
    drive "clock; init; $3; +1; finalize"
    both "$1" "$2" figures read_ms read_bytes ms bytes dumps
}

reads "a restart" "2000 5000000000 0 0 0" '+5; read_begin rho:%20a 5000000000; +2000; read_end; +9; event note'
is "has its lines" "$(descriptions)" 'Begin reading rho: a: 5000000000 bytes
Done reading: 5000000000 bytes
note'
both "its name and rate" "field,rho: a,2000,5000000000,2500" table name 1,2,12-14
is "and its interval" "$(iotimes export | grep ,read, | cut -d , -f 4,8,13)" "rho: a,2000,5000000000"

reads "the outermost of nested reads has the bytes" "30 100 0 0 0" \
    'read_begin all 100; read_begin u 60; +10; read_end; read_begin v 30; +10; read_end; +10; read_end'
both "and the name" "all,30" table name 2,12
reads "one of 0 bytes has those inside it" "20 90 0 0 0" \
    'read_begin all 0; read_begin u 60; +10; read_end; read_begin v 0; read_begin w 30; +10; read_end; read_end; read_end'
reads "however deep they go" "12 8 0 0 0" \
    "read_begin a 0; $(seq 12 | sed 's/.*/read_begin b 8; +1/'); $(seq 13 | sed 's/.*/read_end/'); +50"
reads "a failed read has none" "20 60 0 0 0" \
    'read_begin all 0; read_begin u 60; +10; read_end; read_begin v 30; +10; event Read%20failed:; read_end; read_end'
drive IOTIMES_MAX_FILES=0 'clock; init; read_begin u 60; event Read%20failed:; +1; read_end; finalize'
is "also on a rank without a trace" "$(summary field,u,read calls bytes)" "1 0"

reads "a read in a dump is no output" "300 14 15 96 1" \
    'iteration_begin 1; field_begin E 96 8; component_prepare 0; +1; read_begin mask 7; +100; read_end; +2
    component_flush 0; +4; read_begin mask 7; +200; read_end; +8; component_end 0; iteration_end'
both "the phases go on after it" "E,3,12,1,96 mask,0,0,0,0" table name 2,5,6,8,9
both "and the dump has their time" "1,15" table iteration 1,6
is "its intervals have the bytes once" "$(iotimes export | awk -F, '{ out += $9; read += $13 } END { print out, read }')" "96 14"
reads "a worker's read" "150 14 3 96 0" \
    'field_begin E 96 8; component_flush 0; +1; read_begin m 7; +100; read_end; +2; component_end 0; +20
    read_begin m 7; +50; read_end; +20'

reads "a read without an end lasts until the next phase" "10 7 5 0 1" 'read_begin u 7; +10; iteration_begin 1; +5; iteration_end; read_end'
like "with a warning" "$(warnings) $stderr" '^1 .*the read of "u" has had no iotimes_read_end'
reads "also in a dump" "10 7 5 96 1" 'iteration_begin 1; field_begin E 96 8; read_begin u 7; +10; component_flush 0; +5; iteration_end'
reads "a read after a pause is not nested in the one before" "10 9 0 0 0" \
    'read_begin u 7; set_level 0; read_end; +50; set_level 1; read_begin v 9; +10; read_end'
reads "a missing name" "10 7 0 0 0" 'read_begin NULL 7; +10; read_end'
like "is warned of" "$stderr" 'iotimes_read_begin.*NULL'
reads "notes are no reads" "0 0 5 0 1" \
    'iteration_begin 1; event Begin%20reading%20u:%205%20bytes; +5; event Done%20reading:%205%20bytes; iteration_end'

drive 'watch; clock; init; input a.h5; read /x 5; +10; read_begin u 70; read /u 64; read_end; +10
    read_begin v 0; read /v 30; read /w 2; read_end; +10; read /x 5; close; finalize'
both "watched calls in a read count once" "7 112" figures read_ms read_bytes
both "and those around it keep their names" "/x,10 u,70 v,32" table name 2,13
is "the read is of no file in the export" "$(iotimes export | grep ',field,' | cut -d , -f 4,11,12 | xargs)" "u,, v,,"
drive 'watch; clock; init; iteration_begin 1; create a.h5; write /a 100; read_begin u 0; read /u 64; read_end
    write /b 200; close; iteration_end; finalize'
both "writes stand in for fields before and after it" "/a,100,0 /b,200,0 u,0,64" table name 2,9,13

drive_may_fail=1 drive 'clock; init; read_begin u 70; +10; read_end; read_begin v 900; +10; flush; kill'
is "a job that is killed in a read has no bytes for it" "$(figures $latest/trace.0.txt read_ms read_bytes)" "10 70"
is "and its status tells" "$(iotimes status --format csv $latest/trace.0.txt | sed 1d | cut -d , -f 4,5,7)" "field,v,read"
like "as does its finding" "$(iotimes report --format csv --by finding $latest/trace.0.txt)" \
    'A call is unfinished on rank 0, whose last line began read of field v\.'
drive_may_fail=1 drive 'clock; init; iteration_begin 4; +5; read_begin v 900; +10; flush; kill'
like "also in a dump" "$(iotimes report --format csv --by finding $latest/trace.0.txt)" \
    'Iteration 4 is unfinished on rank 0, whose last line began read of field v, 5 ms into'
done_testing
