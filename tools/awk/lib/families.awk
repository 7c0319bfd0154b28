# Names that are equal but for their numbers are a family, such as /step10/rho and /step20/rho.
#
# A mask has a character for each number in a family's names: "#" if it is meant, else "-".

function family_of(name) {
    gsub(/[0-9]+|#/, "#", name)
    return name
}

# The mask of the numbers in which two members differ.
function differing_numbers(a, b,    mask, mine) {
    while (match(a, /[0-9]+|#/)) {
        mine = substr(a, RSTART, RLENGTH)
        a = substr(a, RSTART + RLENGTH)
        match(b, /[0-9]+|#/)
        mask = mask (mine "" == substr(b, RSTART, RLENGTH) "" ? "-" : "#")
        b = substr(b, RSTART + RLENGTH)
    }
    return mask ""
}

# The first of a's numbers that is another in b, or "".
function first_differing_number(a, b,    place, mine) {
    for (place = index(differing_numbers(a, b), "#"); place-- > 0 && match(a, /[0-9]+|#/);) {
        mine = substr(a, RSTART, RLENGTH)
        a = substr(a, RSTART + RLENGTH)
    }
    return mine ""
}

# The mask of the numbers that are folded already.
function folded_numbers(name) {
    gsub(/[0-9]+/, "0", name)
    gsub(/[^0#]/, "", name)
    gsub(/0/, "-", name)
    return name
}

# The numbers of mask `a` that are not in `except`, and those of `b`. "" is a mask of none.
function join_masks(a, except, b,    i, mask) {
    for (i = 1; i <= length(a) || i <= length(b); i++)
        mask = mask ((substr(a, i, 1) == "#" && substr(except, i, 1) != "#") ||
                     substr(b, i, 1) == "#" ? "#" : "-")
    return mask ""
}

function fold_name(name, mask,    i, out) {
    while (match(name, /[0-9]+|#/)) {
        out = out substr(name, 1, RSTART - 1) \
              (substr(mask, ++i, 1) == "#" ? "#" : substr(name, RSTART, RLENGTH))
        name = substr(name, RSTART + RLENGTH)
    }
    return out name
}
