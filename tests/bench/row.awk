# Prints one line of figures between ENVIRON["title"] and `target`, and fails if the first misses it.
{
    missed = target != "-" && $1 > target + 0
    printf "%-52s %8s", ENVIRON["title"], target
    for (i = 1; i <= NF; i++)
        printf " %8s", $i
    print missed ? "  MISSED" : ""
    exit missed
}
