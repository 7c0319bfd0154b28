# Runs the view that was asked for.
#
# The program has five layers, a folder each: lib <- read <- model <- rules <- views. Calls run one
# way, and a global has one file that writes it, which lists it at its top. A view pulls from the model
# by next_for_view(), and the model from the reader by next_record().
#
# The joined file needs nothing else, and takes the options of iotimes report and export by -v:
#
#   awk -f iotimes.awk trace.*.txt summary.csv
#   awk -v by=rank -v format=csv -f iotimes.awk trace.*.txt
#   awk -v view=export -f iotimes.awk trace.*.txt
#
# Throughout, an array element that may not exist is never passed to a function, or returned, as it
# is: gawk 5.2 corrupts its memory then. Hence the + 0 or "" after some.

BEGIN {
    numbers_init()
    text_init()
    terminal_init()
    read_options()
    filters_init()
    items_init()
    if (View == "diff")
        exit diff()
    model_init()
    check_inputs()
    if (View == "export")
        export_view()
    else if (View == "timeline")
        timeline_view()
    else if (View == "measures")
        measures()
    else if (View == "status")
        status_view()
    else
        report()
    exit 0
}
