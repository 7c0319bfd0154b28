# Folded names: the datasets /step10/rho and /step20/rho count as /step#/rho, but id_1 and id_2 stay
# apart if one rank wrote both in one round.
#
# Globals
#   FamilyOf   item -> its family; Weight, item -> a random number that the family's members share, so
#              that a sum stands for a set of names; Seed makes those
#   Family     (family, what) -> its "weight"; the mask of numbers that are "kept"; and while folding,
#              its "members", the "first", the masks "varying" and "folded", and the "summary"'s
#   Member     (scope, family, what) -> the "item" that this rank wrote last to a pattern, or on a
#              thread, and in which "round"; the mask of numbers "changed" from round to round
#   Folded     item -> the item that it counts as, where that is another

function meet_item(item,    family) {
    family = FamilyOf[item] = ItemKind[item] SUBSEP family_of(ItemName[item])
    # 1, 0.5, 0_5 and 5e-01 may all be times.
    gsub(/#(([._]|[eE][-+])#)+/, "#", family)
    if (!((family, "weight") in Family))
        Family[family, "weight"] = Seed = (Seed ? Seed : 1) * 48271 % 2147483647
    Weight[item] = Family[family, "weight"]
}

# Returns true if the round had no member of the item's family yet.
function note_member(scope, round, item,    family, key, is_new, mask) {
    key = scope SUBSEP (family = FamilyOf[item])
    is_new = Member[key, "round"] != round ""
    if (ItemKind[item] == "dataset" && (key, "item") in Member && Member[key, "item"] != item) {
        mask = differing_numbers(ItemName[item], ItemName[Member[key, "item"]])
        if (!is_new)
            Family[family, "kept"] = join_masks(mask, "", Family[family, "kept"] "")
        else if (mask != Member[key, "changed"])
            Member[key, "changed"] = join_masks(mask, "", Member[key, "changed"] "")
    }
    Member[key, "item"] = item
    Member[key, "round"] = round ""
    return is_new
}

# All of the scope's rounds so far were one.
function join_members(scope, round,    key, part, family) {
    for (key in Member) {
        if (!starts_with(key, scope SUBSEP) || key !~ /round$/)
            continue
        Member[key] = round ""
        key = substr(key, 1, length(key) - 6)
        family = substr(key, length(scope) + 2)
        if ((key, "changed") in Member)
            Family[family, "kept"] = join_masks(Member[key, "changed"], "", Family[family, "kept"] "")
    }
}

function forget_members() {
    clear(Member)
}

# The summary has seen all ranks, so its folding holds.
function note_summary_name(name,    family) {
    if (name ~ /[0-9#]/)
        Family["dataset" SUBSEP family_of(name), "summary"] = folded_numbers(name)
}

function fold_names(    last, item, family, mask) {
    last = Items
    for (item = 1; item <= last; item++) {
        if (!is_foldable(item))
            continue
        family = FamilyOf[item]
        if (!Family[family, "members"]++)
            Family[family, "first"] = ItemName[item]
        Family[family, "varying"] = join_masks(differing_numbers(ItemName[item], Family[family, "first"]),
                                               "", Family[family, "varying"] "")
        if (index(ItemName[item], "#"))
            Family[family, "folded"] = join_masks(folded_numbers(ItemName[item]), "",
                                                  Family[family, "folded"] "")
    }
    for (item = 1; item <= last; item++)
        if (is_foldable(item) && index(mask = family_mask(FamilyOf[item], last), "#"))
            Folded[item] = item_id("dataset", fold_name(ItemName[item], mask))
}

function is_foldable(item) {
    return item in FamilyOf && ItemKind[item] == "dataset" && ItemName[item] ~ /[0-9]/
}

function family_mask(family, names) {
    if ((family, "summary") in Family)
        return Family[family, "summary"]
    return join_masks(Family[family, "varying"],
                      names > 3072 && Family[family, "members"] > 64 ? "" : Family[family, "kept"] "",
                      Family[family, "folded"] "")
}

function folded_item(item) {
    return item in Folded ? Folded[item] : item
}
