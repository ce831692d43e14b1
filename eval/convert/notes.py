"""People's own Markdown notes, copied unchanged. The questions about them are not upstream."""

import shutil
from pathlib import Path

import sources
from fetch import Checkout
from private import is_private
from rows import find


def garden(checkout: Checkout, out: Path) -> None:
    copy(checkout(sources.GARDEN), ["Calendar/Daily notes/Daily notes归档/202[23]/*.md", "Cards/永久笔记/*.md"], out)


def logseq(checkout: Checkout, out: Path) -> None:
    copy(checkout(sources.LOGSEQ), ["journals/*.md", "pages/*.md"], out)


def diary(checkout: Checkout, out: Path) -> None:
    copy(checkout(sources.DIARY), ["README.md", "daily_documents/*.md"], out)


def til(checkout: Checkout, out: Path) -> None:
    # The measured part ends with the topic macos.
    copy(checkout(sources.TIL), ["[a-l]*/*.md", "macos/*.md"], out)


def copy(root: Path, patterns: list[str], out: Path) -> None:
    (out / "folder").mkdir(parents=True)
    # These licences ask to be kept with any copy.
    for licence in root.glob("LICENSE*"):
        shutil.copyfile(licence, out / licence.name)
    for pattern in patterns:
        for path in find(root, pattern):
            # A link could lead to a file outside the checkout.
            if path.is_symlink() or is_private(path.read_text(encoding="utf-8", errors="replace")):
                continue
            target = out / "folder" / path.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
