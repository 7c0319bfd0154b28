#!/bin/sh
# The keys and columns that users' scripts read. A release may add to these lists, and never change them.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# top_keys ARGUMENT... prints the top-level keys of a command's JSON.
top_keys() {
    iotimes "$@" --format json "$fixture" | sed -n 's/^  "\([a-z_]*\)": .*/\1/p' | xargs
}

# columns EXPECTED ARGUMENT...
columns() {
    expected=$1
    shift
    is "the columns of $*" "$(iotimes "$@" --format csv "$fixture" | sed 1q)" "$expected"
    like "are in the manual" "$(tr -d '` ' <"$IOT_SRC/docs/report.md")" "\\|$expected\\|"
}

is "the report's keys" "$(top_keys report --by iteration,rank,slice --mpi counts)" "$(xargs <<'END'
format run source ranks traced_ranks summary_ranks dumps unfinished_dumps restarts dropped_events ms
bytes mb_per_s run_ms output_share read_ms read_bytes background_ms program_ms failed_dumps command
stored_bytes read_mb_per_s verdict findings phases apis files names spread iterations by_rank parts descriptions
regions mpi mpi_by_rank gpu
END
)"
ln -s "$fixture" first
is "the diff's keys" "$(top_keys diff first)" "format runs measures slower"
is "the status's keys" "$(top_keys status)" "format run ended alive groups first_difference"

extremes=min_ms,min_rank,max_ms,max_rank
phases=ms,open_ms,setup_ms,prepare_ms,flush_ms,other_ms,close_ms,bytes,mb_per_s
columns id,rank,name,ms,phase,iteration,text,rank_list report --by finding
columns phase,ms,share,$extremes report --by phase
columns kind,name,ms,setup_ms,prepare_ms,flush_ms,other_ms,writes,bytes,mb_per_s,api,read_ms,read_bytes,read_mb_per_s \
    report --by name
columns api,op,calls,bytes,self_ms report --by api
layout=stripe_count,stripe_size,collective_bytes,aggregators,hints
columns pattern,files,file_system,ranks,ms,bytes,read_bytes,read_ms,$layout,mapped_bytes,apart report --by file
columns kind,name,phase,mean_ms,$extremes report --by spread
columns iteration,whole,start_ms,ranks,slowest_rank,$phases,dumps,failed,end_ms,pattern report --by iteration
columns rank,dumps,$phases report --by rank
columns kind,name,part,prepare_ms,flush_ms,other_ms,writes,bytes report --by part
columns description,calls,mean_ms,$extremes report --by description
columns kind,name,calls,mean_ms,$extremes,mean_self_ms report --by region
columns category,calls,mean_ms,$extremes,mean_in_flush_ms report --by mpi
columns rank,category,ms,calls report --mpi counts
columns counter,calls,bytes,ranks,unavailable report --by gpu
columns path,ranks,kind,name,phase,per,count,ms,difference_ms,change,run_ms,output_ms,output_share,mb_per_s,finding diff first
columns rank_list,ranks,iteration,kind,name,part,phase,writes,min_ms,max_ms,mpi,died status
done_testing
