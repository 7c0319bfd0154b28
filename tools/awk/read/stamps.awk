# Timestamps, in milliseconds or readable, turned into time since a common origin.
#
# A double cannot hold UNIX time to the nanosecond. So all times are milliseconds since Origin, and
# a timestamp's leading digits are subtracted before its decimals are added.
#
# Globals
#   Origin       UNIX time of the run's earliest event, in whole milliseconds
#   Stamp        what split_stamp() found: the "whole" milliseconds, their "fraction", and how many
#                "words" precede the description; for local time, the "previous" timestamp and the
#                "shift" by summer time
#   Prefix       the first 6 of the latest timestamp's 13 digits
#   PrefixStart, PrefixEnd   the times that begin so. Only these may take the short cut
#   StampWidth, Fine         that timestamp's characters plus 2, and true if it has decimals

function reset_stamps() {
    Stamp["shift"] = Stamp["previous"] = 0
    Prefix = ""
    bar_short_cut()
}

function consider_origin(ms) {
    ms = int(ms) - (ms < int(ms))
    if (Origin == "" || ms < Origin)
        Origin = ms
}

# True if $0 starts with a timestamp and a delta.
function split_stamp(    at, stamp) {
    if ($1 ~ /^[0-9]+([.,][0-9]+)?$/) {
        # Job logs have lines that start with two numbers too, but hardly with 12 digits or a tab.
        if ($2 !~ /^-?[0-9]+([.,][0-9]+)?$/)
            return 0
        stamp = $1 ""
        at = match(stamp, /[.,]/) ? RSTART : length(stamp) + 1
        if (at > 15 || (at < 13 && $0 !~ /^[^\t]*\t[^\t]*\t/ && !is_phase_text($0)))
            return 0
        # Among timestamps of 13 digits, one with more or fewer is damaged, not centuries away.
        if (at != 14 && length(Prefix) == 6)
            return 0
        Stamp["whole"] = number(substr(stamp, 1, at - 1))
        Stamp["fraction"] = at < length(stamp) ? number("0." substr(stamp, at + 1, 9)) : 0
        Stamp["words"] = 2
        return 1
    }
    if ($1 !~ /^[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]/)
        return 0
    Stamp["words"] = length($1) == 10 ? 3 : 2
    return $(Stamp["words"]) ~ /^-?[0-9]+([.,][0-9]+)?$/ && split_readable(Stamp["words"] == 3 ? $1 "T" $2 : $1)
}

function is_phase_text(line) {
    return line ~ /(Beginning|Closing) iteration [0-9]|Begin write (field|species|dataset|file) / ||
           line ~ /(Component|slice) [^ ]+ (prepare|flush|end)|[Ff]lush species|[ \t]Done\.$/
}

function split_readable(stamp,    zone, digits) {
    if (substr(stamp, 11) !~ \
        /^T[0-2][0-9]:[0-5][0-9]:[0-6][0-9]([.,][0-9]+)?(Z|[-+][0-9][0-9]:?[0-9][0-9])?$/)
        return 0
    zone = substr(stamp, 20)
    if (match(zone, /^[.,][0-9]+/)) {
        digits = substr(zone, 2, RLENGTH - 1)
        zone = substr(zone, RLENGTH + 1)
    }
    digits = digits "000000000"
    Stamp["whole"] = civil_ms(stamp) + number(substr(digits, 1, 3))
    Stamp["fraction"] = number(substr(digits, 4, 6)) / 1000000
    if (zone == "")
        follow_summer_time($(Stamp["words"]))
    else if (zone != "Z")
        Stamp["whole"] -= (zone ~ /^-/ ? -60000 : 60000) * \
                      (60 * number(substr(zone, 2, 2)) + number(substr(zone, length(zone) - 1)))
    return 1
}

# Local time jumps by an hour twice a year. The delta column does not, which gives the jump away.
function follow_summer_time(delta,    jump) {
    jump = Stamp["whole"] - Stamp["previous"] - number(delta)
    if (abs(abs(jump) - 3600000) < 2)
        Stamp["shift"] += jump > 0 ? 3600000 : -3600000
    Stamp["previous"] = Stamp["whole"]
    Stamp["whole"] -= Stamp["shift"]
}

# The time of the timestamp that split_stamp() found. It also readies the reader's short cut.
function stamp_time(offset,    prefix, time) {
    if (Origin == "")
        consider_origin(Stamp["whole"] - offset)
    prefix = int(Stamp["whole"] / 10000000)
    Prefix = decimal(prefix)
    PrefixStart = prefix * 10000000 - Origin
    PrefixEnd = PrefixStart + 10000000
    StampWidth = length($1) + 2
    Fine = length($1) > 13
    if (length(Prefix) != 6 || Stamp["words"] != 2 || index($1, "-"))
        bar_short_cut()
    # Rounded otherwise than by the short cut, an equal timestamp might seem to go back.
    if (Fine && PrefixEnd > PrefixStart && (time = fine_time()) < PrefixEnd)
        return time
    return Stamp["whole"] - Origin + Stamp["fraction"]
}

# The time of a timestamp with decimals that has the prefix, or else PrefixEnd. busybox reads 010 as 8.
function fine_time() {
    if (Comma || index($1, ".") != 14 || index($1, Prefix) != 1 || $1 ~ /[^0-9.]/)
        return PrefixEnd
    return PrefixStart + (Octal ? number(substr($1, 7)) : substr($1, 7))
}

# Sends the next line the long way.
function bar_short_cut() {
    PrefixEnd = -1e18
}
