"""Converts public data sets into the folder that `go run ./eval -data OUT` reads.

Each set stays under its own licence, and some are non-commercial: keep OUT out of the repository.
A set that is already in OUT is left alone. Delete it to convert it again.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import affect
import lifebench
import notes
import offtopic
import recall
import sessions
import stories
from fetch import Checkout, existing, fetch

# Each converter, by the folder or file that it writes.
CONVERTERS: dict[str, Callable[[Checkout, Path], None]] = {
    "recall/locomo": recall.locomo,
    "recall/lifebench-zh": lifebench.convert,
    "recall/cmrc2018-sent": recall.cmrc,
    "recall/memorybank-zh": recall.memorybank,
    "offtopic/en.jsonl": offtopic.english,
    "offtopic/zh.jsonl": offtopic.chinese,
    "affect/emobank.jsonl": affect.emobank,
    "affect/cped.jsonl": affect.cped,
    "stories/prefeval": stories.prefeval,
    "stories/sessions": sessions.convert,
    "notes/oldwinter-garden": notes.garden,
    "notes/astr0n0mer-logseq": notes.logseq,
    "notes/yunwei37-diary": notes.diary,
    "notes/simonw-til": notes.til,
}
SETS = {path.removesuffix(".jsonl"): path for path in CONVERTERS}


def parse(arguments: list[str]) -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "memfs-eval")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path, help="the folder to write")
    parser.add_argument("sets", metavar="SET", nargs="*", default=[], help="all, unless some are named: " + ", ".join(SETS))
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("--cache", metavar="DIR", type=Path, default=cache, help="where to keep downloads (%(default)s)")
    origin.add_argument("--checkouts", metavar="DIR", type=Path, help="fetch nothing, and read each repository at DIR/<name>")
    options = parser.parse_intermixed_args(arguments)
    for name in options.sets:
        if name not in SETS:
            parser.error(f"no set is called {name}; there are {', '.join(SETS)}")
    return options


def convert(path: str, checkout: Checkout, out: Path) -> str:
    target = out / path
    # What is there may hold labels that no converter can write again.
    if target.exists():
        return "already there"
    target.parent.mkdir(parents=True, exist_ok=True)
    # The set gets its name last, so a failed run leaves nothing that looks whole.
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        draft = Path(scratch, target.name)
        CONVERTERS[path](checkout, draft)
        draft.rename(target)
    return "written"


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    checkout = partial(existing, options.checkouts) if options.checkouts else partial(fetch, options.cache)
    status = 0
    for name in options.sets or SETS:
        try:
            print(f"{name}: {convert(SETS[name], checkout, options.out)}", flush=True)
        except (OSError, subprocess.CalledProcessError) as error:
            # One repository that has gone should not cost the other sets.
            print(f"convert: {name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
