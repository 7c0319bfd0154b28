#!/bin/sh
# NVTX ranges, as a tool receives them.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"
need nvtx shared

spy=NVTX_INJECTION64_PATH=$IOT_BUILD/tests/integration/.libs/nvtx-spy.so
ranges() {
    printf '%s\n' "$stdout" | cut -d '|' -f 3
}

drive "$spy" 'init; step_begin 3; layer_begin push; range_begin kernel; range_end; layer_end
iteration_begin 50; field_begin E 96 8; component_prepare 0; region_begin pack; region_end pack
component_flush 0; component_end 0; species_begin e; slice_prepare 0 40 1 0; slice_flush 0
iteration_close; iteration_end; step_end; finalize'
is "everything nests, with bytes as payload" "$(ranges)" "\
step 3
  layer push
    kernel
  iteration 50
    open
    field E (96)
      setup
      prepare
        pack
      flush
      other
    species e
      setup
      prepare (40)
      flush (40)
    close
depth 0"
is "in the iotimes domain" "$(printf '%s\n' "$stdout" | cut -d '|' -f 1 | sort -u | xargs)" iotimes
phases=$(printf '%s\n' "$stdout" | sed -n 's/^iotimes|\(.*\)| *\(open\|setup\|prepare\|flush\|other\|close\).*/\1 \2/p')
is "each phase has a colour of its own" \
    "$(echo "$phases" | sort -u | wc -l) $(echo "$phases" | cut -d ' ' -f 1 | sort -u | wc -l)" '6 6'

drive "$spy" 'init; read_begin u 64; read_end; iteration_begin 5; iteration_file plot.5; field_begin E 96 8
read_begin mask 8; read_end; iteration_end; read_begin v 0; read_end; finalize'
is "reads and files are ranges" "$(ranges)" "\
read u (64)
depth 0
iteration 5
  open
  file plot.5
    open
    field E (96)
      setup
        read mask (8)
depth 0
read v
depth 0"

drive "$spy" 'init; region_begin a; region_begin b; region_end a; region_end b'
is "a range that outlives its parent is split" "$(ranges | xargs)" 'a b depth 0 b depth 0'

drive "$spy" 'init; iteration_begin 1; region_begin a; field_begin E 1 1; component_end 0; region_end a
region_begin b; field_begin B 1 1; component_end 0; region_end b; finalize'
is "regions around fields stay whole, and the end closes what is open" \
    "$(ranges | grep -v -e open -e other -e setup)" "\
iteration 1
  a
    field E (1)
  b
    field B (1)
depth 0"

if have hdf5 && have "${IOT_NSYS:-nsys}" && ! have sanitizer; then
    nsys=${IOT_NSYS:-nsys}
    run timeout 120 "$nsys" profile -t nvtx -s none --cpuctxsw=none -o profile \
        "$IOT_BUILD/tools/iotimes-dump" --cells 8x8x8 --particles 100 --iterations 2 --output out
    run timeout 120 "$nsys" stats -r nvtx_sum -f csv profile.nsys-rep
    like "Nsight Systems lists the fields of iotimes-dump" "$stdout" '^[0-9.]+,[0-9]+,2,.*iotimes:field E$'
    like "and its phases" "$stdout" 'iotimes:flush$'
else
    skip "Nsight Systems lists the ranges of iotimes-dump" "needs nsys and the plugin"
fi

done_testing
