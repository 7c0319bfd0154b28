# iotimes timeline: the page's data, which tools/timeline/data.js describes. Here are its intervals.
#
# Globals
#   Page   the latest interval's "lane", "iteration", "api", "file" and "end"; ("item", item) if the page
#          has its name; ("part", part) -> its number, of which there are "parts"

function timeline_view(    type, groups, findings) {
    sequences_init()
    while ((type = next_for_view()) != "") {
        follow_states(type, groups)
        if (type == "interval") {
            if (Record["phase"] != BETWEEN && (!Filtered || is_on_page()))
                timeline_phase()
        } else if (type == "region")
            timeline_interval(Record["item"], "", 0, "")
        else if (type == "open-interval" && Record["phase"] != BETWEEN)
            keep_open_call()
        else if (type == "trace-end" && in_ranges("rank", Record["rank"]))
            print "T " Record["rank"] " " Record["main_thread"]
    }
    end_states(groups)
    timeline_folding()
    print "O " decimal(Origin + 0)
    report(findings)
    page_job(findings)
    page_status(groups)
    end_object()
}

function is_on_page() {
    return ItemWanted[Record["item"]] && in_ranges("rank", Record["rank"]) && in_ranges("iteration", Record["iteration"])
}

function timeline_phase() {
    if (Record["api"] "" != Page["api"] "" || Record["file"] "" != Page["file"] "")
        print "C [" json_string(Page["api"] = Record["api"] "") "," json_string(Page["file"] = Record["file"] "") "]"
    timeline_interval(Record["item"], Record["part"], Record["phase"], Record["bytes"])
    if (Record["empty"])
        print "E"
}

function timeline_interval(item, part, phase, bytes,    start) {
    if (Page["lane"] != Record["rank"] " " Record["thread"])
        print "L " (Page["lane"] = Record["rank"] " " Record["thread"])
    if (Record["iteration"] "" != Page["iteration"] "")
        print "I " (Page["iteration"] = Record["iteration"])
    if (!Page["item", item]++)
        print "N " item " [\"" ItemKind[item] "\"," json_name(item) "]"
    if (part != "" && !(("part", part) in Page))
        print "P " (Page["part", part] = ++Page["parts"]) " " json_string(part)
    start = Record["start"]
    printf "%d %d %d %s %s%s\n", (phase == READ ? BETWEEN : phase), item, (part == "" ? 0 : Page["part", part]),
           (start == Page["end"] ? "" : decimal(start, 6)), decimal(Record["end"] - start, 6),
           (phase && Record["calls"] > 1 ? " " (bytes == "" ? "" : decimal(bytes)) " " decimal(Record["calls"]) : \
            bytes == "" ? "" : " " decimal(bytes))
    Page["end"] = Record["end"]
}

function timeline_folding(    item) {
    for (item = 1; item <= Items; item++)
        if (item in Folded && ("item", item) in Page)
            print "F " item " " Folded[item]
}
