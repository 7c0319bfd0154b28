# Tables, described once and printed as text, CSV or JSON.
#
# A column has a key for programs and a heading for people; without one, they don't get it. A cell
# that is "" is missing. The types are "text", "digits" (a number kept as text), "count", "ms",
# "bytes", "rate", "share" (of 1), "change" (of 1) and "bar" (of 1).
#
# Globals
#   Table   its "key", "title" and how many "cells" it has; (column, what)
#           -> its "key", "heading", "type" and "width"; the "unit", 1000 where times are shown in
#           seconds; (type, "places") -> its decimals
#   Columns how many it has
#   Cell    (row, column) -> value; Shown has the same as text
#   Members how many members the JSON object has so far

function begin_table(key, title) {
    Table["key"] = key
    Table["title"] = title
    Columns = Table["cells"] = 0
    clear(Cell)
}

function column(key, heading, type) {
    Table[++Columns, "key"] = key
    Table[Columns, "heading"] = heading
    Table[Columns, "type"] = type
}

function cell(value) {
    Cell[int(Table["cells"] / Columns) + 1, Table["cells"] % Columns + 1] = value
    Table["cells"]++
}

function end_table(    rows) {
    rows = Table["cells"] / Columns
    if (Format == "csv")
        print_csv(rows)
    else if (Format == "json")
        print_json(rows)
    else if (rows)
        print_text(rows)
}

function data_value(value, type) {
    if (type == "text")
        return Format == "csv" ? csv_string(value "") : value == "" ? "null" : json_string(value "")
    if (value == "")
        return Format == "csv" ? "" : "null"
    if (type != "digits")
        return decimal(value, type == "ms" ? 6 : 4)
    while (value ~ /^0[0-9]/)
        value = substr(value, 2)
    return value
}

function print_csv(rows,    r, c, line) {
    for (r = 0; r <= rows; r++) {
        line = ""
        for (c = 1; c <= Columns; c++)
            if (Table[c, "key"] != "")
                line = line "," (r ? data_value(Cell[r, c], Table[c, "type"]) : csv_string(Table[c, "key"]))
        print substr(line, 2)
    }
}

function print_json(rows,    r, c, line) {
    member(Table["key"], "[")
    for (r = 1; r <= rows; r++) {
        line = ""
        for (c = 1; c <= Columns; c++)
            if (Table[c, "key"] != "")
                line = line ", " json_string(Table[c, "key"]) ": " data_value(Cell[r, c], Table[c, "type"])
        printf "%s\n    {%s}", (r > 1 ? "," : ""), substr(line, 3)
    }
    printf "%s]", (rows ? "\n  " : "")
}

# Every object begins with the version of its format.
function member(key, json) {
    printf "%s,\n  \"%s\": %s", (Members++ ? "" : "{\n  \"format\": 1"), key, json
}

function end_object() {
    print "\n}"
    Members = 0
}

function print_text(rows,    r, c, first, last) {
    choose_unit(rows)
    clear(Shown)
    for (c = 1; c <= Columns; c++) {
        Table[c, "width"] = 0
        for (r = 0; r <= rows && (Table[c, "heading"] != "" || Table[c, "type"] == "bar"); r++) {
            Shown[r, c] = r ? shown_value(Cell[r, c], Table[c, "type"]) : printable(Table[c, "heading"])
            Table[c, "width"] = max(Table[c, "width"], width_of(Shown[r, c]))
        }
    }
    narrow_names(rows)
    sub(/UNIT/, Table["unit"] == 1 ? "ms" : "s", Table["title"])
    section(Table["title"])
    # Columns that do not fit go on below, after the first one again.
    for (first = 1; !Table[first, "width"]; first++)
        continue
    for (c = first + 1; c <= Columns; c = last + 1) {
        last = last_that_fits(first, c)
        if (c > first + 1)
            print ""
        for (r = 0; r <= rows; r++)
            print_line(r, first, c, last)
    }
}

function shown_value(value, type) {
    if (type == "text" || type == "digits")
        return printable(value "")
    if (type == "bar")
        return repeat("#", int(20 * min(value, 1) + 0.5))
    if (value == "")
        return "-"
    if (type == "share")
        return percent(value, 1)
    if (type == "change")
        return (value >= 0.005 ? "+" : "") percent(value, 1)
    if (type == "ms")
        return grouped(value / Table["unit"], Table["ms", "places"])
    return type == "count" ? grouped(value) : grouped(value / (type == "bytes" ? 1e6 : 1), Table[type, "places"])
}

# One unit and one number of decimals for all times, so that they can be compared at a glance.
function choose_unit(rows,    r, c, largest, fractions) {
    for (c = 1; c <= Columns; c++)
        for (r = 1; r <= rows && Table[c, "heading"] != "" && Table[c, "type"] ~ /^(ms|bytes|rate)$/; r++) {
            largest[Table[c, "type"]] = max(largest[Table[c, "type"]] + 0, abs(Cell[r, c] + 0))
            fractions += Table[c, "type"] == "ms" && abs(Cell[r, c] - fixed(Cell[r, c], 0)) > 1e-6
        }
    Table["unit"] = largest["ms"] >= 100000 ? 1000 : 1
    Table["ms", "places"] = fractions || Table["unit"] > 1 ? places_for(largest["ms"] / Table["unit"]) : 0
    Table["bytes", "places"] = places_for(largest["bytes"] / 1e6)
    Table["rate", "places"] = places_for(largest["rate"] + 0)
}

function places_for(largest) {
    return largest >= 1000 ? 0 : largest >= 10 || !largest ? 1 : largest >= 1 ? 2 : 3
}

# The widest text column gives way, down to a width at which names can still be told apart.
function narrow_names(rows,    c, r, total, widest) {
    for (c = 1; c <= Columns; c++)
        total += Table[c, "width"] ? Table[c, "width"] + 2 : 0
    for (; total >= WIDTH; total--) {
        widest = 0
        for (c = 1; c <= Columns; c++)
            if (Table[c, "type"] == "text" && Table[c, "width"] > 20 && (!widest || Table[c, "width"] > Table[widest, "width"]))
                widest = c
        if (!widest)
            break
        Table[widest, "width"]--
    }
    for (c = 1; c <= Columns; c++)
        for (r = 0; r <= rows && Table[c, "type"] == "text" && Table[c, "width"]; r++)
            Shown[r, c] = shorten(Shown[r, c], Table[c, "width"])
}

function last_that_fits(first, c,    used) {
    used = Table[first, "width"] + Table[c, "width"] + 4
    while (c < Columns && (!Table[c + 1, "width"] || (used += Table[c + 1, "width"] + 2) <= WIDTH))
        c++
    return c
}

function print_line(r, first, from, to,    c, line) {
    line = aligned(r, first)
    for (c = from; c <= to; c++)
        line = line aligned(r, c)
    sub(/ +$/, "", line)
    print r ? line : styled(2, line)
}

function aligned(r, c,    space) {
    if (!Table[c, "width"])
        return ""
    space = repeat(" ", Table[c, "width"] - width_of(Shown[r, c]))
    return "  " (Table[c, "type"] == "text" || Table[c, "type"] == "bar" ? Shown[r, c] space : space Shown[r, c])
}

# A time as UNIX milliseconds, with all its decimals.
function epoch_text(ms,    whole, fraction) {
    whole = int(ms) - (ms < int(ms))
    fraction = decimal(ms - whole, 6)
    if (fraction == "1")
        return decimal(Origin + whole + 1)
    return decimal(Origin + whole) substr(fraction, 2)
}
