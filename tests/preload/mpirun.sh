#!/bin/sh
# Before Open MPI's mpirun, `iotimes run` reaches the ranks on other nodes, whose ssh passes on no
# environment. The nodes are folders here.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
! have sanitizer || skip_all "a sanitized module cannot be loaded into mpirun"
mpirun=mpirun.openmpi
case $($IOT_MPIEXEC --version 2>&1) in *OpenRTE* | *'Open MPI'*) mpirun=$IOT_MPIEXEC ;; esac
need "${mpirun%% *}"

nodes=$(mktemp -d)
trap 'rm -rf "$nodes"' EXIT
cat >agent <<END
#!/bin/sh
while [ "\${1#-}" != "\$1" ]; do shift; done
node=\$1
shift
mkdir -p "$nodes/\$node"
exec env -i PATH="$PATH" HOME="$HOME" TMPDIR="$nodes/\$node" NODE="\$node" sh -c "\$*"
END
cat >show <<'END'
#!/bin/sh
echo "${NODE-here} $(grep -o 'preload-[a-z0-9]*' /proc/$$/maps | sort -u | xargs)" \
    "${IOTIMES_LEVEL--} ${IOTIMES_OUTPUT##*/} ${OWN--}" "$@"
END
chmod +x agent show
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm_rsh_agent="$PWD/agent" \
    OMPI_MCA_if_base_do_not_resolve=1 PRTE_MCA_plm_ssh_agent="$PWD/agent" PRTE_MCA_prte_do_not_resolve=1
mpirun="timeout -k 5 ${IOT_TIMEOUT:-120} $mpirun"
# shellcheck disable=SC2016 # a folder's name
out='a "b" $c,d'
modules='preload-hdf5 preload-libc'
! have mpi || modules="$modules preload-mpi"

# launched OPTIONS ARGUMENT... prints what the ranks show under `iotimes run OPTIONS mpirun ARGUMENT...`.
launched() {
    launched_options=$1
    shift
    # shellcheck disable=SC2086 # lists
    traced --level 2 -o "$out" $launched_options $mpirun "$@" </dev/null
    echo "$status $(echo "$stdout" | sort | paste -s -d '|' -)"
}

is "every command of every node gets the modules and the settings" \
    "$(launched '' -H localhost -n 1 ./show first : -H far -n 1 show 'two words')" \
    "0 far $modules 2 $out - two words|here $modules 2 $out - first"
is "-x still works, and outranks the options" \
    "$(launched '' -H far -x OWN=1 -x IOTIMES_LEVEL=0 -x LD_PRELOAD= -n 1 ./show)" "0 far $modules 0 $out 1"
is "so does mca_base_env_list" \
    "$(launched '' --mca mca_base_env_list OWN=2 -H far -n 1 ./show)" "0 far $modules 2 $out 2"
is "--no-mpi holds there too, and mpirun may be started by a script" \
    "$(launched '--no-mpi sh -c "$@";: sh' -H far -n 1 ./show)" "0 far preload-hdf5 preload-libc 2 $out -"
is "an agent of the user's still starts the program" \
    "$(export OMPI_MCA_orte_fork_agent='env OWN=3' PRTE_MCA_odls_base_exec_agent='env OWN=3'
    launched '' -H far -n 1 ./show)" "0 far $modules 2 $out 3"
mkdir folder
mv show folder
is "mpirun's --path is searched" "$(launched '' -H far --path "$PWD/folder" -n 1 show)" "0 far $modules 2 $out -"
done_testing
