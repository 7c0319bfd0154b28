# Cells, in which ranks are compared dump by dump. A cell is one item in one dump.
#
# Lateness that moves from rank to rank cancels in totals. To keep the comparison cheap, the first
# rank's figures are noted, and a row is made only once another rank differs from them.
#
# Cells and waits are numbered without gaps, since an array with gaps is several times as large and
# slow in gawk. A dump's cells follow each other as its first rank wrote them, after one that counts
# its ranks, so another rank nearly always wants the next.
#
# Globals
#   FirstCell   dump -> the cell before its own; there are Compared dumps
#   CellItem    cell -> its item, or 0 outside a dump's run of cells; there are CellCount, of CellRoom
#   CellWait    cell -> its place in Wait[], or 0; for the cell before a dump's, how many ranks it had
#   FarCell     (dump, item) -> cell, for the dumps whose ranks differ in order
#   Wait        at a cell's place, of the first rank: the time and lead in the first phase in which
#               ranks meet (open or setup), those in the second (close or flush), and its rank.
#               The last place is WaitEnd, of WaitRoom
#   DumpRow     (i, what) -> the "row" of one dump, its "item", "phase", "iteration", "wait" and
#               "head" cell; there are "count"
#   LATE_EVENT_MS   the least wait that counts in a single dump

function cells_init() {
    LATE_EVENT_MS = 50
}

# Compares the piece in Record[] with the same dump on the ranks before. `dump` is any key.
function compare_ranks(dump, iteration,    head, cell, at, item, wait, ms) {
    if (!(dump in FirstCell))
        return add_cells(dump)
    CellWait[cell = head = FirstCell[dump]]++
    for (at = Record["entries"]; at; at = Sum[at]) {
        if ((item = Sum[at + ITEM]) < 0)
            continue
        if (!(wait = CellWait[CellItem[cell + 1] == item ? ++cell : far_cell(dump, item, at)]))
            continue
        ms = Sum[at + (item == ITERATION ? OPEN : SETUP)] - Wait[wait]
        if (ms >= LATE_EVENT_MS || -ms >= LATE_EVENT_MS)
            add_to_dump_row(wait, head, iteration, at, item == ITERATION ? OPEN : SETUP, Sum[at + LEAD])
        ms = Sum[at + (item == ITERATION ? CLOSE : FLUSH)] - Wait[wait + 2]
        if (ms >= LATE_EVENT_MS || -ms >= LATE_EVENT_MS)
            add_to_dump_row(wait + 2, head, iteration, at, item == ITERATION ? CLOSE : FLUSH,
                            second_lead(at, item))
    }
}

# Lateness shows where it arose or just after, so entries that are short and follow short ones are not
# noted. The first two follow the time step.
function add_cells(dump,    at, item, long) {
    long = 3
    CellItem[FirstCell[dump] = ++CellCount] = 0
    CellWait[CellCount] = 1
    Compared++
    for (at = Record["entries"]; at; at = Sum[at])
        if ((item = Sum[at + ITEM]) > 0) {
            CellItem[++CellCount] = item
            if (Sum[at + SETUP] + Sum[at + PREPARE] + Sum[at + FLUSH] + Sum[at + OTHER] >= LATE_EVENT_MS)
                long = 3
            CellWait[CellCount] = --long > 0 ? note_waits(at, item) : 0
        }
    if (1.1 * CellCount > CellRoom) {
        CellRoom = widen(CellItem, CellCount, 2 * CellCount)
        widen(CellWait, CellCount, CellRoom)
    }
}

function second_lead(at, item) {
    return item == ITERATION ? Sum[at + CLOSE_LEAD] : \
           Sum[at + LEAD] + Sum[at + SETUP] + Sum[at + PREPARE]
}

function far_cell(dump, item, at,    id) {
    if (!FarCell[dump, "indexed"]++)
        for (id = FirstCell[dump] + 1; CellItem[id]; id++)
            FarCell[dump, CellItem[id]] = id
    if (!((dump, item) in FarCell)) {
        CellItem[FarCell[dump, item] = ++CellCount] = 0
        CellWait[CellCount] = note_waits(at, item)
    }
    return FarCell[dump, item]
}

function note_waits(at, item,    wait) {
    if (!ItemWanted[item])
        return 0
    if ((wait = WaitEnd += 5) + 5 > WaitRoom)
        WaitRoom = widen(Wait, wait, 2 * wait + 5)
    Wait[wait] = Sum[at + (item == ITERATION ? OPEN : SETUP)]
    Wait[wait + 1] = Sum[at + LEAD]
    Wait[wait + 2] = Sum[at + (item == ITERATION ? CLOSE : FLUSH)]
    Wait[wait + 3] = second_lead(at, item)
    Wait[wait + 4] = Record["rank"]
    return wait
}

function add_to_dump_row(wait, head, iteration, at, phase, lead,    item, row, i) {
    item = Sum[at + ITEM]
    if (!has_row(row = row_key(wait, item, PhaseName[phase]))) {
        DumpRow[i = ++DumpRow["count"], "row"] = row
        DumpRow[i, "item"] = item
        DumpRow[i, "phase"] = PhaseName[phase]
        DumpRow[i, "iteration"] = iteration
        DumpRow[i, "wait"] = wait
        DumpRow[i, "head"] = head
    }
    add_to_row(row, Record["rank"], Sum[at + phase], lead)
}

# Adds the first rank to each dump's row, and again for each rank that was like it.
function complete_dump_rows(    i, row, wait, at) {
    for (i = 1; i <= DumpRow["count"]; i++) {
        DumpRow[i, "item"] = folded_item(DumpRow[i, "item"])
        wait = DumpRow[i, "wait"]
        at = wait - wait % 5
        for (row = DumpRow[i, "row"]; RowRanks[row] < CellWait[DumpRow[i, "head"]]; )
            add_to_row(row, Wait[at + 4], Wait[wait], Wait[wait + 1])
    }
}
