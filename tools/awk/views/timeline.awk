# The data of the timeline's page, which tools/timeline/data.js describes.
#
# Globals
#   Page   the latest interval's "lane", "iteration" and "end"; ("item", item) if the page has its
#          name; ("part", part) -> its number, of which there are "parts"

function timeline_view(    type) {
    while ((type = next_for_view()) != "")
        if (type == "region")
            timeline_interval(Record["item"], "", 0, "")
        else if (type == "interval" && Record["phase"] != BETWEEN)
            timeline_interval(Record["item"], Record["part"], Record["phase"], Record["bytes"])
    print "O " decimal(Origin + 0)
    report()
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
