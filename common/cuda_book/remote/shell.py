"""A shell on another machine, which takes commands on its standard input.

Nothing that varies is ever on ssh's own command line, where the account's shell, which may be csh
or fish, would read it by rules of its own.
"""

import os
import re
import secrets
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from cuda_book.errors import BookError

#: Obeys one line at a time. It reads no further, so what follows a line can be that line's input.
SERVE = """sh -c 'while IFS= read -r line; do eval "$(printf %b "$line")"; done'"""


def words(*each: object) -> str:
    """Text that a shell reads as exactly these words."""
    return shlex.join(map(str, each))


class Ended(BookError):
    """The shell went away before it had answered."""


class Shell:
    def __init__(self, ssh: Sequence[str], before: Callable[[], object] | None = None) -> None:
        self.process = subprocess.Popen(
            [*ssh, f"exec {SERVE}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            preexec_fn=before,
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.if_ended = ""  # What to tell the reader then.
        self._label = b""
        self._mark = f"book-{secrets.token_hex(8)}"

    def send(self, script: str) -> None:
        line = re.sub(rb"[^ -\[\]-~]", lambda byte: b"\\0%03o" % byte[0][0], os.fsencode(script))
        try:
            self.input.write(line + b"\n")
            self.input.flush()
        except BrokenPipeError:
            raise Ended(self.if_ended) from None

    def answering(self, script: str) -> str:
        """The script, followed by what answer() waits for. Of srun's tasks, the first runs it."""
        first_task = '[ "${SLURM_PROCID:-0}" = 0 ]'
        return f'if {first_task}; then (:\n{script}\n); echo "{self._mark} $?"; fi'

    def answer(self) -> tuple[int, bytes]:
        """A script's exit status and standard output. Its standard error is ours."""
        printed = bytearray()
        for line in self.output:
            before, mark, status = line.partition(self._mark.encode())
            printed += before.removeprefix(self._label)
            if mark:
                return int(status), bytes(printed)
        raise Ended(self.if_ended)

    def greet(self) -> None:
        """Skips what a job's prologue prints, and learns what `srun --label` puts before lines."""
        self.ask("")
        self._label = self.ask("")[1]

    def ask_all(self, scripts: Sequence[str]) -> Iterator[tuple[int, bytes]]:
        self.send("".join(f"{self.answering(script)} </dev/null\n" for script in scripts))
        return (self.answer() for _ in scripts)

    def ask(self, script: str) -> tuple[int, bytes]:
        return next(self.ask_all([script]))

    def text(self, script: str) -> str:
        """What a script prints, or "" if it fails."""
        status, printed = self.ask(script)
        return "" if status else printed.decode(errors="replace").strip()

    def hand_over(self, script: str) -> int:
        """Runs a last script with our standard input and output, and returns its exit status."""
        self.send(script)
        threading.Thread(target=self._forward_input, daemon=True).start()
        while piece := os.read(self.output.fileno(), 1 << 16):
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
        return self.process.wait()

    def _forward_input(self) -> None:
        # Python's buffers are left out of it, since they would stay locked when we exit.
        with suppress(OSError, ValueError):
            while piece := os.read(0, 1 << 16):
                while piece:
                    piece = piece[os.write(self.input.fileno(), piece) :]
        self.end_input()

    def end_input(self) -> None:
        with suppress(BrokenPipeError):
            self.input.close()

    def finish(self) -> int:
        """Lets the shell end by itself."""
        self.end_input()
        self.output.read()
        return self.process.wait()
