# Which run the files are of, and what its run.json says.
#
# Globals
#   Run   its "id", and the "file" that named it first; its "ranks", or 0; and from run.json its
#         "state", "command" and "start", the "apis" if only some were watched, and
#         "mpi" if its ranks were joined through MPI

function check_run(id, where) {
    if (id == "")
        return
    if (Run["id"] == "") {
        Run["id"] = id
        Run["file"] = File
    } else if (id != Run["id"] && File != Run["file"])
        fail(where ": this is of run " id ", but " Run["file"] " is of run " Run["id"] \
             "; to compare runs, use iotimes diff")
}

function note_job_size(ranks) {
    Run["ranks"] = max(Run["ranks"] + 0, ranks)
}

function note_job_state(state) {
    Run["state"] = state
}

# The traces of a restarted job name several runs.
function read_run_json(path, restarted,    text, value) {
    open_input(path)
    while (next_line())
        text = text $0
    close(Source)
    value = json_value(text, "format")
    if (is_count(value) && value != "1")
        fail(File ":1: format " value " is not known to this iotimes; use a newer release")
    Run["state"] = json_value(text, "state")
    Run["mpi"] = json_value(text, "mpi") != ""
    Run["apis"] = match(text, /"apis": "[-a-z0-9,]*",[ \t\r]*"host"/) ? json_value(substr(text, RSTART), "apis") : ""
    Run["start"] = json_value(text, "start")
    Run["command"] = json_command(text)
    if (!restarted)
        check_run(json_value(text, "run"), File ":1")
    if (is_rank(value = json_value(text, "ranks")))
        note_job_size(number(value))
}

# The first value of that key. Those needed here come before the keys that a program chooses.
function json_value(text, key) {
    if (!match(text, "\"" key "\"[ \t]*:[ \t]*"))
        return ""
    text = substr(text, RSTART + RLENGTH)
    if (match(text, /^"[^"]*"/))
        return substr(text, 2, RLENGTH - 2)
    return match(text, /^[0-9]+/) ? substr(text, 1, RLENGTH) : ""
}

# The command as one would type it. Escaped quotes are set aside, so that the others part the words.
function json_command(text,    piece, n, i, word, before, command) {
    if (!match(text, /"command"[ \t]*:[ \t]*\[/))
        return ""
    text = substr(text, RSTART + RLENGTH)
    gsub(/\\\\/, "\\u005c", text)
    gsub(/\\"/, "\\u0022", text)
    n = split(text, piece, "\"")
    for (i = 2; i < n && piece[i - 1] ~ /^[ \t,]*$/; i += 2) {
        word = json_text(piece[i])
        command = command " " shell_word(mask_secrets(word, before))
        before = word
    }
    return substr(command, 2)
}

function json_text(text,    out, at, code) {
    while ((at = index(text, "\\u00"))) {
        code = hex_byte(substr(text, at + 4, 2))
        out = out unescape(substr(text, 1, at - 1)) \
              (code && code < 128 ? Character[code] : substr(text, at, 6))
        text = substr(text, at + 6)
    }
    return out unescape(text)
}

function shell_word(word) {
    if (word != "" && word !~ /[][ \t\n\r"'\\$`;&|<>(){}*?!#~]/)
        return word
    gsub(/'/, "'\"'\"'", word)
    return "'" word "'"
}
