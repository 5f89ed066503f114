"""Which files go to the other machine, and which come back.

There, tree/ stands for this machine's root, so that relative paths mean the same in both places.
"""

import io
import os
import re
import shutil
import tarfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from cuda_book.errors import say

_HEADER_SUFFIXES = (".h", ".hpp", ".cuh")
# All that is sent has this date, so whatever is newer was written there. No clock is trusted.
_SENT_AT = 1_000_000_000
#: Prints an archive of the files that programs have written.
PACK_RESULTS = "cd tree && find . -type f ! -newer ../sent -exec rm -f {} + && tar cf - ."


def there(path: Path) -> str:
    """Where a file of this machine lies, from the command's folder."""
    return f"tree{os.path.abspath(path)}"


@dataclass
class Parcel:
    """What to send, by its path there."""

    contents: dict[str, bytes | Path] = field(default_factory=lambda: {"sent": b""})
    folders: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)

    def add(self, paths: Iterable[Path]) -> None:
        self.contents |= {there(path): path for path in paths}

    def write(self, stream: IO[bytes]) -> None:
        def entry(name: str, kind: bytes, mode: int) -> tarfile.TarInfo:
            made = tarfile.TarInfo(name)
            made.type, made.mode, made.mtime = kind, mode, _SENT_AT
            return made

        with tarfile.open(fileobj=stream, mode="w|", format=tarfile.GNU_FORMAT) as archive:
            for name in sorted(self.folders):
                archive.addfile(entry(name, tarfile.DIRTYPE, 0o700))
            for name, content in self.contents.items():
                with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as f:
                    file = entry(name, tarfile.REGTYPE, 0o600)
                    file.size = f.seek(0, os.SEEK_END)
                    f.seek(0)
                    archive.addfile(file, f)
            for name, target in self.links.items():
                link = entry(name, tarfile.SYMTYPE, 0o700)
                link.linkname = target
                archive.addfile(link)


def included(text: bytes) -> list[str]:
    """The headers that a source may include, by name or through a macro."""
    names = map(os.fsdecode, re.findall(rb'#[ \t]*include[ \t]*[<"]([^>"\n\0]+)', text))
    return [*names, *(name for name in strings(text) if name.endswith(_HEADER_SUFFIXES))]


def strings(text: bytes) -> list[str]:
    return [os.fsdecode(found) for found in re.findall(rb'"((?:[^"\\\n\0]|\\.)*)"', text)]


def headers(text: bytes, folders: Sequence[Path]) -> dict[Path, bytes]:
    """Every file in or from these folders that a source can reach, whichever way each #if goes."""
    found: dict[Path, bytes] = {}
    waiting = [(text, folders)]
    while waiting:
        text, places = waiting.pop()
        for name in included(text):
            for path in [] if os.path.isabs(name) else [place / name for place in places]:
                name_there = Path(os.path.abspath(path))
                if name_there not in found and os.path.isfile(path):
                    found[name_there] = path.read_bytes()
                    waiting.append((found[name_there], [name_there.parent, *folders]))
    return found


def mentioned(texts: Iterable[bytes], arguments: Iterable[str]) -> set[Path]:
    """The relative paths that a program may open: its arguments, and the strings in its sources."""
    names = [name for word in arguments for name in (word, word.partition("=")[2])]
    names += [name for text in texts for name in strings(text)]
    return {Path(os.path.abspath(name)) for name in names if name and not os.path.isabs(name)}


def results(stream: IO[bytes], named: set[Path]) -> list[Path]:
    """Saves the files in an archive from PACK_RESULTS, and returns their paths.

    Another machine must not choose where we write. A file is taken if the program had `named` it,
    or if it belongs below the current folder and is not hidden, as .ssh and .git are.
    """
    saved = []
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            path = Path(os.path.abspath(Path("/", member.name)))
            relative = Path(os.path.relpath(path))
            if path not in named and any(part.startswith(".") for part in relative.parts):
                say(f"Leaving {str(relative)!r} behind: it is hidden, or outside this folder.")
                continue
            content = archive.extractfile(member)
            assert content
            _replace(path, content)
            saved.append(path)
    return saved


def _replace(path: Path, content: IO[bytes]) -> None:
    """Leaves the old file whole if the connection fails part way."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".book-{os.getpid()}")
    try:
        with draft.open("wb") as file:
            shutil.copyfileobj(content, file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
