# Prints each name of summary.csv with the sums of its `columns`, over the rows of that `kind` whose
# name and `phase` match. The name's expression is in the environment, which keeps backslashes.
NR == 1 {
    for (i = 1; i <= NF; i++)
        place[$i] = i
    count = split(columns, wanted, " ")
}

$1 == kind && $2 ~ "^(" ENVIRON["name"] ")$" && $3 ~ "^(" phase ")$" {
    found[$2] = ++rows
    for (i = 1; i <= count; i++)
        sum[$2, i] += $place[wanted[i]]
}

END {
    for (name in found) {
        printf "%s", name
        for (i = 1; i <= count; i++)
            printf " %.15g", sum[name, i]
        print ""
    }
    if (NR && !rows)
        print "none"
}
