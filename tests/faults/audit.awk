# Checks a trace in whole milliseconds against the promises of its format, without the report tool.
# Notes "number N" count up in each thread, and may skip only what a gap line has announced.
# Globals: events, dropped, ending, wrong; by thread: previous, number, missing.
BEGIN { FS = "\t" }

function refuse(why) {
    if (!wrong)
        wrong = "line " NR ": " why ": " substr($0, 1, 200)
}

function value(key) {
    match($0, " " key "=[0-9]+")
    return substr($0, RSTART + length(key) + 2, RLENGTH - length(key) - 2) + 0
}

ending { refuse("after the end") }
NR == 1 && $0 != "timestamp\tdifftime\tdescription" { refuse("no header") }
NR == 2 && !/^# iotimes format=[13] / { refuse("no identity") }
NR <= 2 || /^# (clock|main|stop) / { next }

/^# gap / {
    missing[value("thread")] += value("events")
    if (/reason=dropped/)
        dropped += value("events")
    next
}

/^# end / {
    ending = 1
    if (value("events") != events || value("dropped") != dropped)
        refuse("the lines above give " events " and " dropped)
    next
}

{
    events++
    thread = match($NF, / \[thread [0-9]+\]$/) ? substr($NF, RSTART + 9) + 0 : 0
    if (NF < 3 || $1 !~ /^[0-9]+$/ || $2 !~ /^[0-9]+$/)
        refuse("not an event")
    if ($2 != (thread in previous ? $1 - previous[thread] : 0))
        refuse("a wrong delta")
    previous[thread] = $1
}

$3 ~ /^number / {
    skipped = substr($3, 8) - number[thread] - 1
    if (skipped < 0 || skipped > missing[thread])
        refuse("after number " number[thread])
    number[thread] += skipped + 1
    missing[thread] = 0
}

END {
    if (wrong)
        print wrong
    else
        printf "events=%d dropped=%d %s\n", events, dropped, ending ? "finished" : "unfinished"
}
