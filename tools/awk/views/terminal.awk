# Headings and paragraphs on a terminal.
#
# Globals
#   WIDTH      the columns that text output fills
#   Sections   how many headings there have been

function terminal_init() {
    WIDTH = 80
}

# Prints a paragraph. Its first line starts with `lead`, and the others with as many spaces.
function paragraph(lead, text,    word, n, i, line, room, piece) {
    room = WIDTH - 1 - length(lead)
    n = split(printable(text), word, / /)
    for (i = 1; i <= n; i++) {
        line = word[i]
        while (width_of(line) > room) {
            piece = head_of(line, room)
            print lead piece
            lead = repeat(" ", length(lead))
            line = substr(line, length(piece) + 1)
        }
        while (i < n && width_of(line) + 1 + width_of(word[i + 1]) <= room)
            line = line " " word[++i]
        print lead line
        lead = repeat(" ", length(lead))
    }
}

# `style` is the parameter of a terminal's "select graphic rendition", such as 1 for bold.
function styled(style, text) {
    return Option["color"] ? "\033[" style "m" text "\033[0m" : text
}

function section(title) {
    if (Sections++)
        print ""
    print styled(1, title)
}
