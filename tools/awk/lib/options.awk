# What was asked for: options and input files.
#
# The iotimes command sends settings on standard input, so that no name is taken for an assignment
# and no list is too long. Run by hand, the program takes -v options and operands instead.
#
# Globals
#   Option               name -> value
#   View, Format         the options that every part looks at
#   By                   the set of tables asked for
#   Path, Paths          the input files
#   Label                path -> what to call it in messages, where that differs
#   LongLines            the set of paths that may have a line too long for awk to read quickly
#   Pattern, Patterns    the values of --name
#   Detail               true if each interval is wanted, and not just sums
#   Whereabouts          true if it is wanted where each rank is. Intervals then come unfiltered

function read_options() {
    if (records)
        read_settings()
    else
        read_operands()
    View = Option["view"] == "" ? "report" : Option["view"]
    Format = Option["format"] != "" ? Option["format"] : View == "export" ? "csv" : "text"
    check_choice("view", View, "report, export, status, timeline, measures, diff")
    check_choice("format", Format, View == "export" ? "csv, chrome" : "text, csv, json")
    read_by(Option["by"] "")
    read_mpi_level(Option["mpi"] "")
    # The page has the report as JSON.
    if (View == "timeline")
        Format = "json"
    Detail = (View != "report" && View != "measures") || "part" in By
    Whereabouts = View == "status" || View == "timeline"
}

# A setting is "name value", and ends with the first line that ends in the byte 1.
function read_settings(    line, text, at, key) {
    while ((getline line) > 0) {
        text = text line
        if (text !~ /\001$/) {
            text = text "\n"
            continue
        }
        at = index(text, " ")
        key = substr(text, 1, at - 1)
        text = substr(text, at + 1, length(text) - at - 1)
        if (key == "path")
            Path[++Paths] = text
        else if (key == "label")
            Label[Path[Paths]] = text
        else if (key == "long")
            LongLines[Path[Paths]] = 1
        else if (key == "name")
            Pattern[++Patterns] = text
        else if (key ~ /^(by|rank|iteration)$/ && Option[key] != "")
            Option[key] = Option[key] "," text
        else
            Option[key] = text
        text = ""
    }
}

function read_operands(    i) {
    Option["view"] = view
    Option["format"] = format
    Option["by"] = by
    Option["mpi"] = mpi
    Option["rank"] = rank
    Option["iteration"] = iteration
    if (name != "")
        Pattern[++Patterns] = name ""
    for (i = 1; i < ARGC; i++)
        Path[++Paths] = ARGV[i] ""
    if (!Paths)
        Path[++Paths] = "-"
    Label["-"] = "standard input"
}

function check_choice(option, value, choices) {
    if (index(value, ",") || !index(", " choices ",", ", " value ","))
        usage_error("--" option " cannot be '" value "': choose from " choices)
}

function read_by(list,    word, n, i) {
    n = split(list, word, ",")
    for (i = 1; i <= n; i++) {
        sub(/^(field|species|dataset)$/, "name", word[i])
        sub(/^(component|slice)$/, "part", word[i])
        check_choice("by", word[i], "iteration, rank, part, api, file, name, phase, spread, finding, " \
                     "region, mpi, gpu, description")
        By[word[i]] = 1
    }
    if (Format == "csv" && n > 1)
        usage_error("a CSV file holds one table: give --by one word, or use --format json")
}

function read_mpi_level(level) {
    if (level == "")
        level = Option["mpi"] = "summary"
    check_choice("mpi", level, "summary, times, counts")
}
