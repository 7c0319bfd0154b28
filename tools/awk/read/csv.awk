# The rows of summary.csv and ranks.csv, also after a spreadsheet has had them.
#
# Globals
#   Csv      column -> its value in the row just read: text, or a number that is 0 if missing
#   Field    i -> that row's i-th field; there are "count"
#   Column   name -> its place in a row
#   Layout   the "separator", which is "," or ";" or a tab; "padded" if a space follows it; how many
#            "columns" there are; and the most "ranks" of any row of the summary

# Finds the line of column names, which a title may precede.
function open_csv(path, needed,    name, n, i) {
    open_input(path)
    while (next_line() && !(tolower($0) ~ /kind/ && tolower($0) ~ /phase/))
        continue
    Layout["separator"] = index($0, ",") ? "," : index($0, ";") ? ";" : "\t"
    Layout["padded"] = index($0, Layout["separator"] " ")
    clear(Column)
    for (i = split_row(without_marks($0)); i > 0; i--)
        Column[keyword(Field[i])] = i
    Layout["columns"] = Field["count"]
    n = split(needed, name, " ")
    for (i = 1; i <= n; i++)
        if (!(name[i] in Column))
            fail(place() ": there is no column '" name[i] "'")
}

function next_csv_line(    text, copy, quotes) {
    do {
        if (!next_line()) {
            close(Source)
            return 0
        }
        if (length($0) > LINE_LIMIT)
            fail(place() ": " too_long_text())
        copy = text = $0
        for (quotes = gsub(/"/, "", copy); quotes % 2; quotes += gsub(/"/, "", copy)) {
            if (!next_line())
                fail(place() ": the file ends inside a quoted name")
            text = text "\n" (copy = $0)
        }
    } while (text ~ /^[,; \t\r]*$/)
    sub(/\r$/, "", text)
    if (split_row(text) < Layout["columns"])
        fail(place() ": the line has " Field["count"] " of " Layout["columns"] " columns")
    return 1
}

function split_row(text,    piece, n, i, value, copy) {
    n = split(text, piece, Layout["separator"])
    Field["count"] = 0
    for (i = 1; i <= n; i++) {
        copy = value = substr(piece[i], Layout["padded"] && piece[i] ~ /^ / ? 2 : 1)
        if (value ~ /^"/) {
            while (gsub(/"/, "", copy) % 2 && i < n)
                copy = value = value Layout["separator"] piece[++i]
            value = substr(value, 2, length(value) - 2)
            gsub(/""/, "\"", value)
        }
        Field[++Field["count"]] = value
    }
    return Field["count"]
}

# A spreadsheet or its user may have changed the case or the spacing of our own words.
function keyword(text) {
    gsub(/^ +| +$/, "", text)
    return tolower(text)
}

function text_in(heading,    text) {
    text = heading in Column ? Field[Column[heading]] : ""
    return text ~ /^'/ ? substr(text, 2) : text
}

function number_in(heading,    text) {
    if (!(heading in Column) || (text = keyword(Field[Column[heading]])) == "")
        return 0
    if (Layout["separator"] != ",")
        sub(/,/, ".", text)
    if (!is_number(text) || text ~ /^-/ ||
        (heading ~ /rank$|ranks$/ && !is_rank(decimal(number(text), 1))))
        fail(place() ": " heading " cannot be '" text "'")
    return number(text)
}

function open_summary(path) {
    open_csv(path, "kind name phase calls bytes ranks mean_s min_s min_rank max_s max_rank")
}

# Returns 0 at the end of the file.
function next_summary_row() {
    while (next_csv_line()) {
        Csv["kind"] = keyword(text_in("kind"))
        Csv["phase"] = Csv["kind"] ~ /^(not-collective|gpu)$/ ? text_in("phase") : keyword(text_in("phase"))
        # Not one of ours: a spreadsheet's row of totals, say.
        if (Csv["kind"] == "" || Csv["phase"] == "")
            continue
        if (Csv["kind"] == "files")
            split_setting(text_in("phase"))
        Csv["name"] = text_in("name")
        Csv["has count"] = keyword(text_in("count")) != ""
        Csv["of"] = keyword(text_in("of"))
        Csv["iteration"] = is_count(keyword(text_in("iteration"))) ? keyword(text_in("iteration")) : ""
        read_numbers("ranks calls bytes count mean_s mean_self_s min_s min_rank max_s max_rank " \
                     "min_bytes min_bytes_rank max_bytes max_bytes_rank mean_lead_s min_rank_lead_s " \
                     "min_rank_bytes stream start_s end_s wait_s late_rank")
        Layout["ranks"] = max(Layout["ranks"] + 0, Csv["ranks"])
        return 1
    }
    if (!Layout["ranks"] && !Traces)
        fail(place() ": the summary has no rows")
    note_job_size(Layout["ranks"] + 0)
    return 0
}

# A phase such as "stripe_count=4" has a "value".
function split_setting(text,    at) {
    at = index(text "=", "=")
    Csv["phase"] = keyword(substr(text, 1, at - 1))
    Csv["value"] = substr(text, at + 1)
}

function open_ranks(path) {
    open_csv(path, "rank kind name phase calls bytes seconds")
}

function next_ranks_row() {
    while (next_csv_line()) {
        read_numbers("rank calls bytes seconds")
        Csv["kind"] = text_in("kind")
        Csv["name"] = text_in("name")
        Csv["phase"] = text_in("phase")
        if (offer("rank", Csv["rank"]))
            return 1
    }
    return 0
}

function read_numbers(headings,    heading, n, i) {
    n = split(headings, heading, " ")
    for (i = 1; i <= n; i++)
        Csv[heading[i]] = number_in(heading[i])
}
