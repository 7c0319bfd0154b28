# shellcheck shell=sh
# Starts MPI jobs for the tests and tools/quickstart. It needs $IOT_BUILD and $IOT_MPIEXEC.

# mpi_run RANKS COMMAND... runs a job for at most $IOT_TIMEOUT seconds, after which the status is
# 124. The ranks may outnumber the cores. They inherit the environment, LD_PRELOAD included.
mpi_run() {
    mpi_ranks=$1
    shift
    mpi_yield=$IOT_BUILD/tests/lib/yield.so
    [ -f "$mpi_yield" ] || mpi_yield=
    # Launchers of Open MPI 4 that share their session folder race to make and remove it.
    read -r mpi_shell _ </proc/self/stat
    # shellcheck disable=SC2086 # the launcher may come with options
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1 \
        OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
        OMPI_MCA_orte_top_session_dir="${TMPDIR:-/tmp}/ompi.test$mpi_shell.$(id -u)" \
        LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD }$mpi_yield" \
        timeout -k 5 "${IOT_TIMEOUT:-120}" $IOT_MPIEXEC -n "$mpi_ranks" "$@" </dev/null
}
