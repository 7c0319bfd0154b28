# Takes lines of a program, its scene, the finding, its estimate, and the run's time before and after the fix.
BEGIN { printf "%-22s %-15s %9s %9s %6s\n", "cause", "finding", "estimate", "saved", "ratio" }

# These have no time to save.
$3 ~ /^(failed|diverged|unseen|incomplete)$/ && $4 != "missed" { next }

{
    ratio = $5 > $6 ? $4 / ($5 - $6) : 0
    near += ratio >= 0.5 && ratio <= 2
    printf "%-22s %-15s %6.0f ms %6.0f ms %6.2f\n", $1 " " $2, $3, $4, $5 - $6, ratio
    count++
}

END {
    printf "%-52s %8d of %d  target 80%%%s\n", "estimates within a factor of 2", near, count, near < 0.8 * count ? "  MISSED" : ""
    exit near < 0.8 * count
}
