# The items of a trace's names. A run may have a new dataset name in every step, so the members of a
# crowded family are not kept one by one, unless a view shows single intervals.
#
# Globals
#   Crowd   (family, what) -> how many "members" it has; the "first"; once it is crowded, the "mask"
#           of the numbers that have differed since

function written_item(kind, name,    family, folded) {
    if (kind != "dataset" || (kind, name) in ItemId || name !~ /[0-9]/ ||
        (View != "report" && View != "measures"))
        return item_id(kind, name)
    family = family_of(name)
    if (!Crowd[family, "members"]++)
        Crowd[family, "first"] = name
    if (Items <= 3072 || Crowd[family, "members"] <= 64)
        return item_id(kind, name)
    folded = differing_numbers(name, Crowd[family, "first"])
    if (folded != Crowd[family, "mask"])
        Crowd[family, "mask"] = join_masks(folded, "", Crowd[family, "mask"] "")
    folded = fold_name(name, Crowd[family, "mask"])
    return item_id(kind, Patterns && name_wanted(name) != name_wanted(folded) ? name : folded)
}
