#!/bin/sh
# Ranks that never communicate make one run, under each launcher.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# tasks SETTINGS COMMAND... runs 4 ranks, one after another and rank 0 last, which is the
# hardest order. R in the settings stands for the rank.
tasks() {
    template=$1
    shift
    for rank in 3 2 1 0; do
        # shellcheck disable=SC2046 # a list of settings
        env $(echo "$template" | sed "s/=R/=$rank/g") "$programs/faulty-job" "$@" || return
    done
}

outcome() {
    echo "$status $(warnings) $(find iotimes-out -name run.json | grep -c .) $(total field,E,flush)"
}

export IOTIMES_MAX_FILES=1
slurm='SLURM_PROCID=R SLURM_STEP_NUM_TASKS=4 SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NODEID=R'
while read -r name settings; do
    rm -rf iotimes-out
    run tasks "$settings" init dumps=1
    is "$name: one run, with a summary of all" "$(outcome) $(files)" \
        "0 0 1 4,12000,4 run.json summary.csv trace.0.txt"
done <<END
Slurm $slurm
OpenMPI OMPI_COMM_WORLD_RANK=R OMPI_COMM_WORLD_SIZE=4 PMIX_NAMESPACE=prterun-n0-12@1
IntelMPI PMI_RANK=R PMI_SIZE=4 I_MPI_HYDRA_UUID=5e2a0000-1b2c SLURM_PROCID=0 SLURM_JOB_ID=7 SLURM_STEP_ID=R
PALS PALS_RANKID=R PMI_RANK=R PMI_SIZE=4 PALS_APID=8d1c-77 PALS_NODEID=R
Flux FLUX_TASK_RANK=R FLUX_JOB_SIZE=4 FLUX_JOB_ID=f2Xq9
END

rm -rf iotimes-out
run tasks 'PALS_RANKID=R PALS_APID=8d1c-77' init dumps=1
is "so does a launcher that tells no size" "$(outcome) $(figures summary_ranks)" "0 0 1 4,12000,4 4"

rm -rf iotimes-out
run tasks "$(echo "$slurm" | sed s/=4/=9/)" init dumps=1
like "a report says how many ranks it covers" "$(outcome) $(iotimes report | xargs)" \
    '^0 0 1 4,12000,4 .* covers 4 of 9 ranks'
unlike "and does not take the others for killed" "$(answer iotimes report)" incomplete
run tasks "$(echo "$slurm" | sed s/=4/=9/)" init dumps=2
is "the same ranks again are another run" "$(outcome) $(readlink $folder)" "0 0 2 8,24000,4 job-7.0.2"

rm -rf iotimes-out
run tasks "$slurm IOTIMES_PER_RANK=1" init dumps=1
is "ranks.csv has every rank, in order" "$(awk -F , '$4 == "flush" { print $1 }' $folder/ranks.csv | xargs)" "0 1 2 3"

if have_files 2; then
    rm -rf iotimes-out
    run tasks "$slurm IOTIMES_RANKS=node IOTIMES_MAX_FILES=2" init dumps=1
    is "node spreads its traces over the nodes" "$(outcome) $(files)" \
        "0 0 1 4,12000,4 run.json summary.csv trace.0.txt trace.2.txt"
    like "and run.json lists them" "$(cat $folder/run.json)" '"traced_ranks": \[0, 2\]'
fi

with SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=8 SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PTY_PORT=40000 job init dumps=1
like "a program that is typed into srun --pty bash is serial" "$(iotimes report)" 'covers 1 of 1 rank'

if have mpi && have_files 4; then
    offsets() {
        cat $folder/trace.?.txt |
            awk -F 'clock_offset_us=' 'NF > 1 { printf "%.0f ", int($2 / 1e6 + 1000.5) - 1000 }'
    }
    unset IOTIMES_MAX_FILES
    with IOTIMES_COLLECTIVE=0 mpi_job 4 MPI_Init per-node=2 1:shift-clock=-500 2:shift-clock=800 \
        3:shift-clock=800 0:mpi-init 0:flush barrier mpi-init barrier dumps=1 MPI_Finalize
    is "clocks are aligned without communication" "$(outcome) $(offsets)" "0 0 1 4,12000,4 0 -500 800 800 "
    like "in the summary too" "$(grep '^job,,total' $folder/summary.csv)" '^job,,total,1,0,4,[0-9]{1,2}\.'
    if unshare -T true 2>/dev/null; then
        rm -rf iotimes-out
        IOTIMES_COLLECTIVE=0 run mpi_run 4 unshare -T --monotonic 1000 "$programs/mpi-job" MPI_Init per-node=1 \
            2:shift-clock=800 barrier mpi-init barrier dumps=1 MPI_Finalize
        is "also between kernels, by the moment of the start" "$(outcome) $(offsets)" "0 0 1 4,12000,4 0 0 800 0 "
    else
        skip "clocks are aligned between kernels" "needs a namespace"
    fi
else
    skip "clocks are aligned without communication" "needs MPI and 4 trace files"
fi
done_testing
