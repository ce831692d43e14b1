"""Gets an upstream repository at its pinned commit."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from sources import Source

# A Checkout gives the folder that holds a source's files.
Checkout = Callable[[Source], Path]

FULL_HASH = 40


def existing(checkouts: Path, source: Source) -> Path:
    """Takes the folder on trust: it may be an unpacked archive, which has no commit to check."""
    folder = checkouts / source.name
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} should hold {source.owner}/{source.name} at {source.commit}")
    return folder


def fetch(cache: Path, source: Source, host: str = "https://github.com") -> Path:
    folder = cache / f"{source.name}-{source.commit}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    # The folder gets its name last, so a broken download is never taken for a whole one.
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        download(draft, f"{host}/{source.owner}/{source.name}", source)
        draft.rename(folder)
    return folder


def download(folder: Path, url: str, source: Source) -> None:
    git(folder, "init", "--quiet")
    git(folder, "config", "core.autocrlf", "false")
    git(folder, "remote", "add", "origin", url)
    git(folder, "sparse-checkout", "set", "--no-cone", *source.paths)
    if len(source.commit) == FULL_HASH:
        git(folder, "fetch", "--quiet", "--filter=blob:none", "--depth=1", "origin", source.commit)
    else:
        # A server cannot be asked for a short hash, so it is looked up in the history.
        git(folder, "fetch", "--quiet", "--filter=blob:none", "--no-tags", "origin")
    git(folder, "checkout", "--quiet", "--detach", source.commit + "^{commit}")


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True)
