"""Programs that use the module. The tests read what one prints and records."""

import asyncio
import contextlib
import inspect
import io
import multiprocessing
import os
import pathlib
import sys
import threading
import time

import iotimes


class Size:
    """An integer as numpy's are: it is no int."""

    def __index__(self):
        return 5 * 2**30


def raised(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except (TypeError, ValueError, OSError, iotimes.ReportError) as error:
        return type(error).__name__
    return "nothing"


def phases():
    iotimes.init()
    iotimes.metadata("modèle", "ρ")
    with iotimes.read(pathlib.Path("état"), Size()):
        pass
    with iotimes.iteration(2**40, os.fsdecode(b"plot\xff.7.h5")) as dump:
        iotimes.field_begin("ρ", Size(), 100)
        with iotimes.component(2) as component:
            component.flush()
        with iotimes.field(b"rho", 8):
            pass
        with iotimes.species("e") as species:
            with iotimes.slice(1, 80, 10, 20) as piece:
                piece.flush()
            species.flush()
        iotimes.event("100%s sure")
        dump.close()
    with iotimes.simulation(), iotimes.step(3), iotimes.submodel("ocean"), iotimes.layer("mix"):
        iotimes.step_count("particles", Size())
        with iotimes.range("range"), iotimes.loop("push") as loop:
            loop.chunks(5)
    iotimes.flush()
    iotimes.set_level(0)
    iotimes.event("unseen")
    print(iotimes.enabled, iotimes.level(), iotimes.version(), iotimes.step_counted("ocean/particles"))
    iotimes.set_level(1)
    iotimes.finalize()


def refusals():
    print(
        raised(iotimes.field_begin, "E", 1.5, 1),
        raised(iotimes.region_begin, None),
        raised(iotimes.region, 3),
        raised(iotimes.read_begin, "E", -1),
        raised(iotimes.step, 2**64),
        raised(iotimes.component_flush, 2**32),
        raised(iotimes.region_begin, "a\0b"),
        raised(iotimes.set_level, 3),
    )


def failures():
    def write(number, error):
        with iotimes.iteration(number), iotimes.region("output"), iotimes.field("E", 100):
            if error:
                raise error

    def read(error):
        with iotimes.read("E", 7):
            if error:
                raise error

    print(raised(write, 1, OSError("full\0")), raised(write, 2, None))
    print(raised(read, OSError()), raised(read, None))


def exits():
    with contextlib.suppress(SystemExit), iotimes.iteration(1), iotimes.field("u", 100):
        sys.exit(0)
    with contextlib.suppress(SystemExit), iotimes.read("u", 500):
        sys.exit(0)


def decorators():
    @iotimes.region
    def plain(value):
        """Its text."""
        return value + 1

    @iotimes.region("generator")
    def numbers():
        try:
            sent = yield 1
            yield sent
        except KeyError:
            yield "caught"
        return "end"

    @iotimes.region("coroutine")
    async def wait():
        await asyncio.sleep(0.3)
        return 5

    print(plain(1), plain.__name__, plain.__doc__, inspect.isgeneratorfunction(numbers))
    generator = numbers()
    first = next(generator)
    time.sleep(0.3)
    results = []
    thread = threading.Thread(target=lambda: results.append(generator.send("sent")))
    thread.start()
    thread.join()
    print(first, *results, generator.throw(KeyError()), list(generator))
    loop = asyncio.new_event_loop()
    print(loop.run_until_complete(wait()), iotimes.region_calls("decorators.<locals>.plain"))
    loop.close()
    rest = iotimes.total_seconds("run", phase="total") - iotimes.total_seconds("region")
    print(iotimes.region_calls("generator"), rest >= 0.55)


def threads():
    region = iotimes.region("work")

    def work():
        for _ in range(500):
            with region, region:
                pass

    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    print(*(row.calls for row in iotimes.totals(by_thread=True) if row.name == "work"))
    print(*((row.thread, row.phase) for row in iotimes.totals() if row.name == "work"))
    tables = io.StringIO()
    iotimes.print_regions(tables, title="Régions", tree=True)
    print("Régions" in tables.getvalue(), iotimes.total_calls("region", "work"))
    iotimes.print()
    iotimes.reset("region")
    print(iotimes.region_calls("work"))


def write_dump(number):
    path = f"part.{number}.dat"
    with iotimes.iteration(number, path), open(path, "wb") as file, iotimes.field("u", 100_000):
        file.write(bytes(100_000))
    with iotimes.region("after"):
        pass


def serial():
    for number in range(3):
        write_dump(number)
    with iotimes.read("u"), open("part.0.dat", "rb") as file:
        file.read()
    with open("/proc/self/maps") as maps:
        print(*{line.split()[-1] for line in maps if "/libiotimes.so" in line})


def children():
    iotimes.init()
    with iotimes.region("parent"):
        for number, method in enumerate(["fork", "spawn"]):
            child = multiprocessing.get_context(method).Process(target=write_dump, args=(number,))
            child.start()
            child.join()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            pool.map(write_dump, range(2, 6))


def reports():
    run = pathlib.Path(sys.argv[2])
    report = iotimes.report(run, by=["iteration", "rank"], rank=range(2), name="E")
    print(*(row["name"] for row in report["names"]), *(row["rank"] for row in report["by_rank"]))
    print(iotimes.report(sorted(run.glob("trace.*")), rank=[1])["traced_ranks"])
    tables = [table for table in iotimes.report(run, by="iteration").values() if isinstance(table, list)]
    rows = [(row, table[0]) for table in tables for row in table]
    print(len(rows) > 10, all(list(row) == list(first) for row, first in rows), end=" ")
    print(not any(isinstance(value, (list, dict)) for row, _ in rows for value in row.values()))
    print(raised(iotimes.report, "-absent"), raised(iotimes.report, run, by="nothing"))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
