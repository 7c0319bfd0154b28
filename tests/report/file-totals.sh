#!/bin/sh
# What the report makes of a summary's APIs, files and kernel count: the first screen, its tables, and
# the findings that need them.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# summary turns lines of "kind|name|phase|calls|bytes|ranks|mean ms|column=value|..." into a summary.
# The extremes are the mean, on rank 0, unless they are given.
summary() {
    awk -F'|' 'BEGIN {
        n = split("kind name phase calls bytes ranks mean_s min_s min_rank max_s max_rank count max_bytes " \
                  "max_bytes_rank mean_lead_s min_rank_lead_s min_rank_bytes of iteration stream start_s end_s", name, " ")
        for (i = 1; i <= n; i++) printf "%s%s", name[i], (i < n ? "," : "\n")
    } {
        split("", value)
        for (i = 1; i <= 6; i++) value[name[i]] = $i ~ /,/ ? "\"" $i "\"" : $i
        if ($7 != "") value["mean_s"] = value["min_s"] = value["max_s"] = sprintf("%.6f", $7 / 1000)
        if ($5 && $6) value["max_bytes"] = sprintf("%.0f", $5 / $6)
        for (i = 8; i <= NF; i++) value[substr($i, 1, index($i, "=") - 1)] = substr($i, index($i, "=") + 1)
        for (i = 1; i <= n; i++) printf "%s%s", value[name[i]], (i < n ? "," : "\n")
    }'
}

# job RANKS RUN_MS OUTPUT_MS BYTES DUMP_BYTES KERNEL_BYTES [READ_MS READ_BYTES [PROGRAM_MS]] prints its own rows.
job() {
    printf '%s\n' "run||total|$1|0|$1|$2" "job||total|1|0|$1|$2" "job||output|$(($5 > 0))|$4|$1|$3" \
        "job||read|0|${8:-0}|$1|${7:-0}" "job||program|0|0|$1|${9:-0}" "job||kernel|0|$6|$1"
    [ "$5" = 0 ] || echo "dump|d|whole|1|$5|$1|$3|iteration=0"
}

# plain PATTERN API WRITES BYTES RANKS MS prints the rows of a file that is only written.
plain() {
    printf '%s\n' "file|$1|flush|$3|$4|$5|$6" "api|$1|$2 write|$3|$4|$5|$6|of=file" \
        "files|$1|output|$3|$4|$5|$6|count=1"
}

{
    cat <<'END'
run||output|4|0|4|1000
iteration||open|4|0|4|20
api||hdf5 open|4|0|4|20|of=iteration
field|E|flush|4|40000000|4|980
api|E|hdf5 write|4|40000000|4|100|of=field
api|E|mpi-io write|4|40000000|4|200|of=field
api|E|posix write|8|48000000|2|1360|of=field
file|(names and folders)|read|0|0|1|0.004
api|(names and folders)|posix meta|1|0|1|0.004|of=file
files|out_#.h5|output|12|40000000|4|1000|count=3
files|out_#.h5|collective|4|40000000
files|out_#.h5|aggregators=0,2|||||count=40
files|out_#.h5|file_system=lustre
files|out_#.h5|stripe_count=8
files|out_#.h5|stripe_size=1048576
files|out_#.h5|hint:cb_nodes=2
files|out_#.h5|hint:romio_filesystem_type=LUSTRE: a=b
files|(modules)|output|0|0|4|0|count=900
files|(modules)|read|5000|30000000|4|40
files|(modules)|mapped|90|80000000
files|(modules)|apart
END
    job 4 10000 1000 40000000 40000000 48100000
} >layers
summary <layers >layers.csv
is "--by api has each operation's own time, as a mean over all ranks" "$(table api 1- layers.csv)" \
    "posix,write,8,48000000,680 mpi-io,write,4,40000000,200 hdf5,write,4,40000000,100 hdf5,open,4,0,20 posix,meta,1,0,0.001"
is "also for one name" "$(table api 1,5 --name E layers.csv)" "posix,680 mpi-io,200 hdf5,100"
is "what was stored stands beside what was handed over" "$(members 'bytes stored_bytes' layers.csv)" "40000000 48000000"
text=$(words layers.csv)
like "also on the first screen, with where the time went" "$text" \
    'run\. The file system got 48,000,000 bytes\. Where the output time went: 12% HDF5, 20% waiting in MPI-IO, 68% in the file system\. The summary'
like "a healthy run is called so" "$text" 'Findings Nothing stands out\.'
like "its files are shown briefly" "$text" \
    'Output by file .* out_#.h5 3 lustre 4 1,000 40.0 out_#.h5: 8 stripes of 1,048,576 bytes; 40 MB in collective calls; aggregated by ranks 0,2,... \(40 in all\)\. and 1 more'
unlike "and quick modules not at all" "$text" modules
is "--by file has everything" "$(table file 1- layers.csv)" \
    'out_#.h5,3,lustre,4,1000,40000000,0,0,8,1048576,40000000,"0,2,...",cb_nodes=2 romio_filesystem_type=LUSTRE: a=b,0,false (modules),900,,4,0,0,30000000,40,,,0,,,80000000,true'
is "--name chooses among the patterns" "$(table file 1 --name 'out*' layers.csv)" 'out_#.h5'
like "and says so if it chooses none" "$(words --by file --name E layers.csv)" 'No pattern of files has that name'
is "a name's API is its outermost" "$(table name 2,11 layers.csv)" "E,hdf5 (names and folders),posix"
iotimes report --format json layers.csv >layers.json
is "JSON has both tables unasked" "$(grep -c -e '^  "apis": \[$' -e '^  "files": \[$' layers.json)" 2
valid_json "and is valid" layers.json
refused "they cannot be had by rank" 2 '--by api shows totals' report --by api --rank 0 layers.csv

{ cat layers && echo 'field|E|prepare|4|0|4|1000'; } | summary >prepared.csv
like "time in no watched call is the program's" "$(words prepared.csv)" \
    '6% HDF5, 10% waiting in MPI-IO, 34% in the file system, 50% in the program, outside any watched call'
grep -v 'posix' layers | summary >hdf5-only.csv
is "without POSIX, what was stored is not known" "$(member stored_bytes hdf5-only.csv) $(findings hdf5-only.csv)" "null none"
unlike "nor where the time went" "$(words hdf5-only.csv)" 'Where the|file system got'
is "as in an earlier release's run" "$(member stored_bytes "$IOT_SRC/tests/report/format-3")" null
like "a run without watched calls says so" "$(words --by api,file "$fixture")" 'No watched call was recorded.*No file was recorded'

{
    printf '%s\n' 'api|s.txt|stdio open|1|0|1|1|of=file' && plain s.txt posix 9 9000000 1 10
    printf '%s\n' 'file|m|flush|1|80|1|1' 'api|m|mpi-io write|1|80|1|1|of=file' 'api|m|posix write|2|90|1|1|of=file'
    job 1 1000 11 9000080 9000080 0
} | summary >streams.csv
is "a C++ stream's API is the one that wrote" "$(table name 2,11 streams.csv)" "s.txt,posix m,mpi-io"

# system FACT... is the same job, in a run that its output fills.
system() {
    { grep -v -e '^job' -e '^dump' -e 'file_system=' -e 'stripe_count=' layers && job 4 2000 1000 40000000 40000000 0 &&
        printf 'files|out_#.h5|%s\n' "$@"; } | summary >system.csv
    words system.csv
}
like "one stripe under many writers is the file system's fault" "$(system file_system=lustre stripe_count=1)" \
    '1\. file-system, 875 ms out_#.h5 lies on one stripe, .* under 40 writers.* lfs setstripe -c 32, or set the MPI-IO hint striping_factor'
like "and so is NFS" "$(system file_system=nfs)" '1\. file-system, 500 ms 4 ranks write out_#.h5 on NFS'
like "with stripes enough, its speed is the limit" "$(system file_system=lustre stripe_count=8)" \
    'No fault was found.* The limit is the file system, which moves 17.6 MB/s for a rank'

# limit SCRIPT edits that job's rows.
limit() {
    { grep -v -e '^job' -e '^dump' layers | sed "$1" && job 4 2000 1000 40000000 40000000 0; } | summary >limit.csv
    words limit.csv
}
like "the library's own work can be the limit" "$(limit '/hdf5 write/s/|100|/|760|/; /posix write/s/|1360|/|40|/')" \
    "The limit is the library's own work"
like "but not its waiting for a rank that stores" "$(limit '/hdf5 write/s/|100|/|580|/; /posix write/s/|2|1360|/|1|800|/')" \
    'The limit is the file system, on the ranks that store'
like "nor are a few long syncs a slow file system" "$(limit 's/posix write|8|48000000/posix sync|8|0/')" 'The limit is syncing'

# kept FILES MS... has a dump of 1 MB for each time, in so many files.
kept() {
    { plain d posix 6 6000000 1 100 | sed "s/count=1/count=$1/" && job 1 900000 9000 6000000 0 0 && shift && step=0 &&
        for ms; do
            echo "dump|d|whole|1|1000000|1|$ms|iteration=$((step += 1))|stream=0|start_s=${step}00|end_s=${step}10"
        done; } | summary >kept.csv
    table finding 1,6 kept.csv
}
is "the dump that closes a file may store what a cache has kept" "$(kept 1 5 5 5 5 5 500) $(kept 2 5 5 290 5 5 290)" "none none"
is "but another may not, nor one with a file of its own" "$(kept 1 5 5 5 5 500 5) $(kept 6 5 5 5 5 5 500)" \
    "slow-iteration,5 slow-iteration,6"
is "and a stall in the close is still told" "$(kept 1 5 5 5 5 5 5000)" slow-iteration,6

# stuck STATE: all wait for rank 5 in A, and rank 2 has been longest in B, in a dump of that state.
stuck() {
    { printf '%s\n' 'run||output|8|16000|8|1400' "dump||$1|1|8000|8|300|iteration=1" \
        'field|A|flush|8|8000|8|1060|min_s=0.01|min_rank=5|max_s=1.21|mean_lead_s=0.15|min_rank_lead_s=1.2|min_rank_bytes=1000' \
        'field|B|flush|8|8000|8|300|min_s=0.1|max_s=1.7|max_rank=2' && job 8 4000 2900 16000 8000 0; } | summary >stuck.csv
    table finding 1,2 stuck.csv | grep -o 'late-rank,[0-9]*'
}
is "slow writing may explain a wait, but not a flush that is unfinished" "$(stuck whole)/$(stuck unfinished)" /late-rank,5

# kernel WRITES BYTES KERNEL_BYTES [ROW...]
kernel() {
    { plain d posix "$1" "$2" 1 10 && job 1 1000 10 "$2" "$2" "$3" && shift 3 && printf '%s\n' "$@"; } | summary >kernel.csv
    findings kernel.csv
}
is "what the kernel wrote beyond the watched calls is unseen" "$(kernel 1 5000 50000000)" unseen,,
like "with both figures" "$(words kernel.csv)" 'kernel counted 50 MB written by the job, and the watched calls account for 5 kB'
is "a few megabytes are not" "$(kernel 1 5000 9000000)" none
is "nor is a little more than was seen" "$(kernel 10 100000000 140000000)" none
is "nor are pages that were synced again and again" "$(kernel 5000 50000 60000000 'api|d|posix sync|5000|0|1|1|of=file')" none
is "nor is a log that is counted apart" "$(kernel 1 5000 30000000 'files|o|output|1|28000000|1|1' 'files|o|apart')" none
is "large mapped files are" "$(kernel 1 5000 0 'files|a.npy|output|2|0|1|1|count=1' 'files|a.npy|mapped|1|8000000')" unseen,,
like "and are named" "$(words kernel.csv)" 'mapped 8 MB of a.npy into memory.*a.npy: 8 MB mapped into memory, and not measured'
is "small ones are not" "$(kernel 1 5000 0 'files|a.npy|mapped|1|90000')" none
job 1 1000 0 0 0 70000000 | summary >blind.csv
like "a run in which only the kernel saw output has the finding" "$(words blind.csv)" \
    'No output was seen\..* 1\. unseen .*70 MB .* account for none of it'
job 1 1000 0 0 0 0 | summary >idle.csv
like "one without any is not called healthy" "$(words idle.csv)" 'Findings None, since no output was seen\.'

{ plain 'dump.#' stdio 50 50000000 1 100 && job 1 1000 100 50000000 50000000 0 0 0 710; } | summary >text.csv
is "the verdict says what a large share of the run is" "$(member verdict text.csv)" \
    "\"No fault was found, but files take much of the run: 10% is output, mostly of dump.#; 71% is the program's own work, such as formatting or gathering, while a dump's file is open.\""
{
    printf '%s\n' 'file|r.#|read|9|90000000|1|600' 'api|r.#|posix read|9|90000000|1|600|of=file' 'files|r.#|read|9|90000000|1|600'
    plain log stdio 1 300 1 1 && job 1 1000 1 300 0 0 600 90000000
} | summary >restart.csv
like "a run that is there to read begins with that" "$(words restart.csv)" \
    '^Output Reading took 600 ms for 90,000,000 bytes: 150 MB/s, and 60% of the 1 s run\. Output took 1 ms .*: 60% is reading, mostly of r.#\.'
unlike "and has no tables of its log" "$(words restart.csv)" 'Time by|Output by'
{ plain b posix 1 90000000 1 500 && job 1 1000 500 90000000 90000000 0 0.02 90000000; } | summary >copy.csv
like "a copy inside the kernel gets no rate of reading" "$(member read_mb_per_s copy.csv) $(words copy.csv)" \
    '^null .*Reading took 0.020 ms for 90,000,000 bytes: too quick'
{ plain b posix 1 90000000 1 500 && job 1 1000 500 90000000 90000000 0 400 90000000 480; } | summary >dd.csv
like "reading within a dump is not the program's work too" "$(member verdict dd.csv)" '50% is output.*; 10% is the program.*; 40% is reading'
sed '/^files|(modules)|read/s/40$/4000/' layers | summary >modules.csv
like "slow modules are told, and change no figure" "$(words modules.csv) $(member read_bytes modules.csv)" \
    "loading the program's modules took up to 4 s .* on 900 files.* 40% is loading the program's modules\\..* 0\$"
{ cat layers && printf '%s\n' 'files|slurm-#.out|output|90|9000|1|3000|count=1' 'files|slurm-#.out|apart'; } | summary >console.csv
like "so is a slow console" "$(member verdict console.csv)" '30% is writing the log slurm-#.out'

# writer WRITES BYTES DUMP_BYTES: rank 0 writes for 500 ms, and the other three wait for it.
writer() {
    { plain f stdio "$1" "$2" 1 500 && echo 'mpi|total|total|9|0|4|375|min_s=0' && job 4 1000 500 "$2" "$3" 0; } | summary >writer.csv
    findings writer.csv
}
is "one rank that writes the dumps is the one writer" "$(writer 9 90000000 90000000)" one-writer,0,
is "one that writes a log is not" "$(writer 9 90000000 0)" none
is "nor one that writes line by line" "$(writer 9000 900000 900000)" small-writes,0,f
{ plain d stdio 25000 102400000 1 90 && job 1 5000 90 102400000 102400000 0; } | summary >buffer.csv
is "a buffer of 4 kB is no finding" "$(findings buffer.csv)" none
{ plain d stdio 25000 102400000 1 900 && job 1 5000 900 102400000 102400000 0; } | summary >buffer.csv
like "unless it costs" "$(table finding 1- buffer.csv)" '^small-writes,,d,797.6,.*buffer of a megabyte or more, with setvbuf'
{ plain d stdio 25000 102400000 1 900 && job 1 5000 900 102400000 102400000 0; } | sed 's/count=1$/count=20000/' |
    summary >tiny-files.csv
like "no buffer helps with small files" "$(table finding 1- tiny-files.csv)" '^small-writes,.*write fewer and larger files'
# closing OPERATION
closing() {
    { plain d posix 9 90000000 1 50 && job 1 1000 950 90000000 90000000 0; } >rows
    printf '%s\n' 'iteration||close|1|0|1|900' "api|d|posix $1|1|0|1|900|of=file" | cat - rows | summary >closing.csv
    findings closing.csv
}
is "the time of a sync is not put down to metadata" "$(closing close) $(closing sync)" "metadata-bound,, none"

# beneath READ_BYTES STORED_BYTES: the file system moves so much for one write of 40 MB by HDF5.
beneath() {
    job 1 1000 500 40000000 40000000 0 >rows
    printf '%s\n' 'dataset|/d|flush|1|40000000|1|500' 'api|/d|hdf5 write|1|40000000|1|10|of=dataset' \
        "api|/d|posix read|40|$1|1|240|of=dataset" "api|/d|posix write|40|$2|1|250|of=dataset" |
        cat - rows | summary >beneath.csv
    findings beneath.csv
}
is "a copy's reading is not extra, unlike that of blocks around scattered values" \
    "$(beneath 40002000 40000000) $(beneath 400000000 400000000)" "none extra-io,,/d"

# repeats OPERATION CALLS DUMPS MS: those calls take so long, and the writes 100 ms, in a run of 2 s.
repeats() {
    { plain d posix 90 900000000 1 100 && job 1 2000 $(($4 + 100)) 900000000 900000000 0; } |
        sed -e "/^job||output/s/|1|/|$3|/" -e "/^dump/s/|1|/|$3|/" >rows
    printf '%s\n' "iteration||close|$2|0|1|$4" "api|d|posix $1|$2|0|1|$4|of=file" | cat - rows | summary >repeats.csv
    findings repeats.csv
}
is "many syncs or opens in each dump are named on a quick disk too" "$(repeats sync 200 10 110) $(repeats open 200 10 110)" \
    "frequent-sync,, frequent-open,,"
is "not if there is one for each dump" "$(repeats sync 200 200 110) $(repeats open 200 200 110)" "none none"
is "nor if they cost next to nothing" "$(repeats sync 200 10 15) $(repeats open 200 10 15)" "none none"

{ echo 'run||output|0|0|1|400' && plain out stdio 9 900 1 500 && job 1 9000 400 900 0 0; } | summary >early.csv
printf '%s\n' '0 In stdio file out' '0 Begin write file out' '400 >Component 0 flush: 100 bytes' '0 >Back in the program' |
    lay_out | as_rank 0 1 3 >early.txt
like "calls that have no span are not taken for threads" "$(words early.csv early.txt)" 'traces 1\. Some small calls have no place in time'

views() {
    for each in *.csv; do
        iotimes report "$each"
        iotimes report --by api,file,name "$each"
        iotimes report --format json "$each"
    done
}
views >expected 2>&1
unlike "the text fits 80 columns" "$(grep -v '"' expected)" '.{81}'
for awk in $(awks); do
    with_awk "$awk" views >got 2>&1
    ok "these are the same under $awk" alike expected got
done
done_testing
