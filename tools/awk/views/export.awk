# iotimes export: every interval, as CSV or for Perfetto.
#
# Globals
#   CsvText   text -> the same, escaped
#   CsvFile   the latest file's "path", and its "text". There may be too many to keep them all

function export_view(    type, i) {
    if (Format == "csv")
        print "rank,iteration,kind,name,part,phase,start_ms,duration_ms,bytes,thread,api,file,read_bytes,calls"
    else
        begin_chrome()
    while ((type = next_for_view()) != "")
        if (type == "interval" || type == "region") {
            if (Format == "csv")
                csv_interval(type == "region" ? 0 : Record["phase"])
            else if (type == "region")
                chrome_region(Record["item"], Record["start"], Record["end"], Record["nested"])
            else
                chrome_interval(Record["item"], Record["part"], Record["phase"], Record["start"],
                                Record["end"], Record["bytes"], Record["calls"])
        }
    read_all()
    if (Format == "chrome")
        end_chrome()
    # There is no report here to say it.
    find_failed()
    find_incomplete()
    for (i = 1; i <= Findings; i++)
        warn(Finding[i, "text"])
}

# Phase 0 is a region.
function csv_interval(phase,    item, part, bytes) {
    item = Record["item"]
    part = phase ? Record["part"] : ""
    bytes = phase == FLUSH || phase == READ ? decimal(Record["bytes"]) : ""
    print Record["rank"] "," Record["iteration"] "," ItemKind[item] "," csv_text(ItemName[item]) "," \
          (part ~ /^[0-9]*$/ ? part : csv_string(part)) "," (phase ? PhaseName[phase] : "total") "," \
          epoch_text(Record["start"]) "," decimal(Record["end"] - Record["start"], 6) "," \
          (phase == FLUSH ? bytes : "") "," Record["thread"] "," \
          (phase && Record["api"] Record["file"] != "" ? csv_text(Record["api"]) "," csv_file(Record["file"]) : ",") "," \
          (phase == READ ? bytes : "") "," (phase ? decimal(Record["calls"]) : 1)
}

function csv_file(path) {
    if (path "" != CsvFile["path"] "")
        CsvFile["text"] = csv_string(CsvFile["path"] = path "")
    return CsvFile["text"] ""
}

function csv_text(text) {
    if (!(text in CsvText))
        CsvText[text] = csv_string(text)
    return CsvText[text]
}
