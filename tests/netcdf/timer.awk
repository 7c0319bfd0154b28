# The milliseconds that lie in any of the intervals, which come in seconds and sorted by their starts.
NF == 2 && $2 > end {
    sum += $2 - ($1 > end ? $1 : end)
    end = $2
}

END {
    print sum * 1000
}
