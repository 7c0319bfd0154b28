"""Uses the pages that page.sh has made as a person would.

Prints a line for each check: its description, what was seen and what is right, between tabs.
"""

import json
import pathlib
import re

from browser import Browser

LOOK = pathlib.Path(__file__).with_name("look.js").read_text()
PHONE = {"width": 390, "phone": True}
PHASES = ["open", "setup", "prepare", "flush", "other", "close"]


def check(description, seen, right=True):
    print(description, json.dumps(seen), json.dumps(right), sep="\t", flush=True)


def check_like(description, text, pattern):
    check(description, pattern if re.search(pattern, text, re.DOTALL) else text, pattern)


def load(scene, **screen):
    page.open(f"{scene}.html", **screen)
    page.value(LOOK)


def tip_at(point):
    page.mouse("Moved", point)
    return page.value("byId('tip').hidden ? '' : byId('tip').textContent")


def follow(finding):
    """Clicks a finding. Returns the outlined labels, and the first line of each outline's tooltip."""
    place = page.value(f"leads.findIndex((lead) => lead.id === '{finding}')") + 1
    page.click(f"#findings li:nth-child({place}) button")
    found = page.value("outlined()")
    return found["labels"], [tip_at(point).split("\n")[0] for point in found["boxes"]]


def late_ranks():
    load("late")
    check("the late rank among 64 is labelled from the start", "rank 37" in page.value("textsOn('#lanes')"))
    check(
        "its finding outlines it, where it lost the time",
        follow("late-rank"),
        [["rank 37"], ["prepare of field B, component 0: 10.0 s"]],
    )
    page.press("t", "t", "t", "0")
    page.value("byId('scroller').scrollTop = 0")
    labels = [text for text in page.value("textsOn('#lanes')") if text.startswith("rank")]
    check(
        "lanes can be made taller, until each has its label",
        [labels[:3], "rank 37" in labels],
        [["rank 0", "rank 1", "rank 2"], False],
    )
    check("the culprit is then scrolled into view", follow("late-rank")[0], ["rank 37"])
    page.middle(".chart")
    bar = page.value("""{
        const box = charts[0].canvas.getBoundingClientRect();
        [box.x + chartPixel(run, charts[0], run.dumps[3].start + 5000), box.y + 60];
    }""")
    check_like(
        "the slow dump's bar names it, and no rank that waited",
        tip_at(bar),
        r"^Iteration 3\n[^\n]* MB/s\nRank 37 came last, and the others waited 10.0 s\nBegan[^\n]*$",
    )
    load("late-step", dark=True)
    check("a rank that is late from its time step is outlined too", follow("late-rank"), [["rank 63"], [""]])
    check_like("in the time that it computed", page.text("#details"), r"^In the program: 2(\.00)? s\s+Rank 63")
    load("other-filtered")
    follow("late-rank")
    check_like(
        "which is not claimed where a filter may hide a call", page.text("#details"), "or in calls that this page lacks"
    )
    load("late-other", **PHONE)
    page.click("#findings button")
    check(
        "a finding leads there on a phone too",
        [page.value("outlined().labels"), page.text("#details p")],
        [["rank 0"], "other of field E, component 2: 2.00 s"],
    )


def real_late_rank():
    load("others")
    check("an untraced culprit gets an outlined lane", follow("late-rank"), [["rank 5"], ["Rank 5: no trace"]])
    check_like("and the page says that it has no trace", page.text("#findings"), "Rank 5 has no trace")
    load("alone")
    labels, tips = follow("late-rank")
    check_like(
        "one that alone is traced is outlined where it lost the time",
        f"{labels} {tips}",
        r"^\['rank 5'\] \['prepare of field B[^']*'\]$",
    )


def empty_slices():
    load("slices")
    check(
        "empty-slices outlines those, and not the other flushes without bytes",
        follow("empty-slices"),
        [["rank 0"], ["flush of species e, slice 1: 200 ms", "flush of species e, slice 3: 300 ms"]],
    )


def ranks_of(text):
    return [
        rank for piece in text.split(",") for rank in range(int(piece.split("-")[0]), int(piece.split("-")[-1]) + 1)
    ]


def hung_job(scene, culprit):
    status = re.findall(
        r"^  ranks? ([-,\d]+).*\n((?:    .*\n)+)", pathlib.Path(f"{scene}.status").read_text(), re.MULTILINE
    )
    right = {
        rank: re.sub(r"(, for [^;]*)?;.*", "", " ".join(text.split()))
        for ranks, text in status
        for rank in ranks_of(ranks)
    }
    load(scene)
    seen = {
        rank: re.sub(r", begun .* ago$", "", lines[0])
        for lines in page.value("lastOfEachLane()")
        for rank in ranks_of(re.search(r"\d[-,\d]*", lines[1])[0])
    }
    check(
        f"{scene}: every lane ends in the open call that status has",
        [len(seen), [rank for rank in right if seen.get(rank) != f"Still open: {right[rank]}"]],
        [max(right) + 1, []],
    )
    check(
        f"{scene}: the finding outlines the hung rank's open call",
        [re.sub(r", begun .* ago$", "", text) for texts in follow("incomplete") for text in texts],
        [f"rank {culprit}", f"Still open: {right[culprit]}"],
    )
    check_like(
        f"{scene}: and names no other",
        page.text("#findings li:last-child"),
        rf"(?!.*rank 0\b[^-]).*Rank {culprit} is the odd one out",
    )


def hung_jobs():
    hung_job("hung", 37)
    hung_job("hung-first", 37)
    hung_job("killed", 5)
    load("threads")
    check(
        "a background thread's open call is shown beside the main one's",
        [re.sub(r", begun .* ago$", "", lines[0]) + "; " + lines[1] for lines in page.value("lastOfEachLane()")],
        [
            "Still open: in close, iteration 0; Rank 0",
            "flush of field B, component 0: 20 ms; Rank 0, background thread 2",
            "Still open: in flush of field J, component 0; Rank 0, background thread 3",
        ],
    )


def true_shares(description, scene):
    pixels = [page.value(f"pixelCount('{phase}')") for phase in PHASES]
    shares = [row["share"] for row in json.loads(pathlib.Path(f"{scene}.json").read_text())["phases"]]
    off = max(abs(100 * (count / sum(pixels) - share)) for count, share in zip(pixels, shares))
    check(f"phases have their shares of the pixels, {description}", "within 3" if off <= 3 else off, "within 3")


def true_picture():
    load("long")
    true_shares("in 100 dumps", "long")
    check_like(
        "a long run has ticks in hours and minutes",
        " | ".join(page.value("textsOn('#axis')")),
        r"\| 1 h \| 1 h \d+ min \|",
    )
    page.click("#squeeze")
    true_shares("with the pauses at their length", "long")
    load("long", **PHONE)
    true_shares("on a phone", "long")
    load("late")
    true_shares("in 64 thin lanes", "late")
    load("pair")
    true_shares("under words", "pair")
    check("a whole page is not called filtered", page.value("byId('filters').hidden"))
    load("filtered")
    check_like("a filtered one is", page.text("#filters"), "^This page is filtered.* --iteration 1-2 --name B$")
    check(
        "and has only what passes",
        page.value("[run.dumps.length, [...new Set(run.items.flat())]]"),
        [2, ["field", "B"]],
    )


def whole_job():
    load("summary")
    check_like(
        "a summary alone gives the command, the totals and the verdict",
        page.text("body"),
        r"^\./sim\n.*1\.60 MB.*0 of 2.*Nothing stands out.*no lanes",
    )
    check_like("the rates", page.text("#charts"), "Writing, MB/s of each dump.*148 overall\nReading, MB/s.*325 overall")
    check_like("the streams", page.text("#streams"), r"sim_#\.h5\s*640 kB each\s+2\t.*320 kB each\s+1\t")
    check_like(
        "the time by pattern of files",
        page.text("#files"),
        r"sim_#\.h5\s*2 files\s+75%\t6 ms\t1\.28 MB.*state\.h5\s+25%",
    )
    check_like("and the time by API", page.text("#apis"), r"share.*MPI wait\s+\d+%.*HDF5 open")
    page.middle(".chart")
    page.value("document.querySelector('.chart').focus()")
    page.press("ArrowRight", "ArrowRight")
    check_like(
        "its dumps can be read by keyboard", page.text("#charts .details"), r"^Iteration 50 of sim_#\.h5\s+640 kB in"
    )
    load("bare")
    check(
        "without run.json the charts still span the run, and its dumps are where they were",
        page.value("[run.dumps[0].start, run.last].map((time) => Math.round(time - run.zero))"),
        [351, 963],
    )
    load("half")
    check_like(
        "reads of a few ranks are drawn against their own rate, beside the job's",
        page.text("#charts"),
        r"Reading, MB/s, on 1 traced rank\s*dashed: 1\d\d in the traces; 325 on 2 ranks",
    )
    load("stopped")
    check_like("lanes that stop short say so", page.text("#untraced"), "The traces stop early on rank 1")
    load("run")
    check(
        "reads are in the lanes, and have a rate over time",
        page.value("[pixelCount('read') > 0, charts[1].bursts.length > 0]"),
        [True, True],
    )
    details = page.value("view.lanes[0].intervals.map((_, k) => describe(run, { lane: view.lanes[0], k }).join('|'))")
    check_like(
        "an interval's details give its call and layers",
        next(each for each in details if each.startswith("flush of field E")),
        r"Through HDF5, file sim_0\.h5\|Layers of this name, over the whole job: 43% MPI wait, 35% HDF5 write, 21% HDF5 define",
    )


def announced():
    load("announced")
    page.value("byId('lanes').focus()")
    page.press("End")
    check_like("the details have the file that a dump has named", page.text("#details"), r"File sim_0\.h5")


def shown():
    return page.value("shownTimes().map(Math.round)")


def mouse():
    load("pair")
    page.middle("#lanes")
    point = page.value("pointAt(1, 1500)")
    check_like(
        "hovering gives details, on aligned clocks",
        tip_at(point),
        "^prepare of field B, component 0: 900 ms\nRank 1, iteration 1\n",
    )
    page.value("goToDump(view, 2)")
    page.settle()
    check_like("which follow what is under the mouse", page.text("#tip"), "iteration 2")
    page.press("p")
    check("and go when a key is pressed", page.value("byId('tip').hidden"))
    page.click("#all")
    page.click("#squeeze")
    page.click("#next")
    check("the next button goes to the first dump", [round(time, -2) for time in shown()], [0, 300])
    page.value("byId('iteration').value = 2; byId('iteration').dispatchEvent(new Event('change'))")
    check("the list goes to any", page.value("view.dump"), 2)
    page.click("#all")
    page.mouse("Wheel", page.value("pointAt(0, 1500)"), deltaX=0, deltaY=-277)
    check("the wheel zooms", round(shown()[1] - shown()[0], -2), 1500)
    before, start, end = shown()[0], *page.value("[pointAt(0, 1500), pointAt(0, 1400)]")
    page.mouse("Pressed", start, button="left")
    page.mouse("Moved", end, button="left", buttons=1)
    page.mouse("Released", end, button="left")
    check("dragging pans", round(shown()[0] - before, -1), 100)


def keyboard():
    load("pair")
    for _ in range(30):
        if page.value("document.activeElement.id") != "lanes":
            page.press("Tab")
    check(
        "Tab reaches the lanes, which get a ring",
        page.value("getComputedStyle(byId('scroller')).outlineStyle"),
        "solid",
    )
    page.press("ArrowRight", "ArrowDown", "End", "ArrowLeft")
    check_like(
        "arrows move between lanes and intervals, into a live region",
        page.text("#details[role=status]"),
        r"^prepare of field B, component 0: 200 ms\s+Rank 1, iteration 2",
    )
    page.press("Enter")
    check("Enter fits the interval", round(shown()[1], -2), 2900)
    page.press("?")
    check_like("the keys are listed", page.text("#keys"), "from lane to lane")


def fingers():
    load("pair", **PHONE)
    page.middle("#lanes")
    x, y = page.value("pointAt(1, 1500)")
    page.touch([(x, y + 10)] * 2)
    check_like("a tap gives details", page.text("#details"), "^prepare of field B, component 0: 900 ms")
    x, y = page.middle("#lanes")
    page.touch([(x - 20, y), (x - 60, y)], [(x + 20, y), (x + 60, y)])
    check(
        "a pinch zooms the lanes, and not the page",
        page.value("[Math.round(view.scale.length / (view.to - view.from)), visualViewport.scale]"),
        [3, 1],
    )
    before = page.value("view.from")
    page.touch([(x + 60, y), (x - 40, y)])
    check("a finger pans them", page.value("view.from") > before)
    before = page.value("scrollY")
    page.touch([(x, y), (x, y + 90)])
    check("and still scrolls the page", page.value("scrollY") < before)


def names():
    for scene in "hostile", "hung", "run", "killed":
        load(scene, **PHONE)
        page.value("for (const each of document.querySelectorAll('.more, #findings button, summary')) each.click()")
        page.settle()
        check(f"{scene}: nothing scrolls sideways at 390 px", page.value("[innerWidth, tooWide()]"), [390, []])
    load("hostile")
    name = pathlib.Path("hostile.name").read_text(encoding="utf-8").strip()
    check(
        "names and commands stay text",
        page.value("[document.querySelectorAll('b, img').length, document.scripts.length]"),
        [0, 1],
    )
    check("a long name is shortened", name in page.text("#names"), False)
    page.click("#names .more")
    check("and can be read in full", name in page.text("#names"))
    page.value("byId('lanes').focus()")
    page.press("End")
    page.click("#details .more")
    check("also in the details", name in page.text("#details"))


with Browser() as page:
    for use in late_ranks, empty_slices, hung_jobs, true_picture, whole_job, mouse, keyboard, fingers, names:
        use()
    announced()
    if pathlib.Path("alone.html").exists():
        real_late_rank()
    check("no script has failed", page.errors, [])
