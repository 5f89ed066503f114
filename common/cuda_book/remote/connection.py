"""One login through the reader's own ssh, shared by all the shells that a command needs."""

import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from cuda_book.errors import BookError
from cuda_book.remote.shell import SERVE, Shell, words

# What suits a terminal in the reader's configuration would spoil these sessions.
_OPTIONS = ["-T", "-x", "-oRemoteCommand=none", "-oClearAllForwardings=yes", "-oCompression=yes"]
_OPTIONS += ["-oServerAliveInterval=30"]  # A firewall may drop what waits silently in a queue.

# Only a login shell knows `module`. Its script comes by a pipe, and our input waits on fd 3.
_LOG_IN = """\
exec 3<&0
printf %s {script} | "$(command -v bash || echo sh)" -l
exit"""
_SET_UP = """\
PATH=$PATH:$BOOK_FIRST_PATH
eval {setup} </dev/null >&2 3<&- && exec {serve} <&3 3<&-
"""
_ENTER = """\
cd {folder} && read -r _ _ _ _ group _ </proc/$$/stat && echo "$group" >shells/$$ || exit
trap 'rm -f "$BOOK_FOLDER/shells/$$"' EXIT
trap exit HUP PIPE TERM
command . ./environment
ulimit -c 0"""
_TIDY_UP_SECONDS = 15


class Connection:
    """Has a folder of its own there. Closing it stops what it started, and removes the folder."""

    def __init__(self, host: str) -> None:
        self.host = host
        self.lost = f"the connection to {host} was lost."
        self._folder = ""
        self._shells: list[Shell] = []
        self._sockets = tempfile.TemporaryDirectory(prefix="book-ssh-", dir="/tmp")  # Keep short.
        socket = [f"-oControlPath={self._sockets.name}/socket"]
        first, others = [*socket, "-oControlMaster=yes", "-oControlPersist=no"], socket
        if self._reader_shares_connections():
            first, others = [], []
        self._ssh = ["ssh", *_OPTIONS, *others, "-oControlMaster=no", "--", host]
        # It outlasts Ctrl-C, so that we can wait until the job is gone.
        self.keeper = Shell(
            ["ssh", *_OPTIONS, *first, "--", host],
            lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
        )

    def _reader_shares_connections(self) -> bool:
        def ssh(*options: str) -> subprocess.CompletedProcess[bytes]:
            command = ["ssh", *options, "--", self.host]
            return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)

        settings = ssh("-G").stdout
        if b"\ncontrolpath " not in settings:
            return False
        persists = b"\ncontrolmaster auto\n" in settings and b"\ncontrolpersist no" not in settings
        return persists or ssh("-O", "check").returncode == 0

    def open(self, setup: str) -> None:
        keeper = self.keeper
        keeper.if_ended = f"could not log in to {self.host}. Does `ssh {self.host}` work?"
        keeper.ask("")
        keeper.if_ended = f"{'--setup' if setup else 'the login shell'} failed on {self.host}."
        script = _SET_UP.format(setup=words(setup), serve=SERVE)
        keeper.send('export BOOK_FIRST_PATH="$PATH"\n' + _LOG_IN.format(script=words(script)))
        keeper.ask("")
        keeper.if_ended = (
            f"could not make a folder on {self.host}. "
            'To choose another, add --setup "export BOOK_CACHE_DIR=FOLDER".'
        )
        keeper.send(Path(__file__).with_name("keeper.sh").read_text("utf-8"))
        self._folder = keeper.ask('printf %s "$BOOK_FOLDER"')[1].decode(errors="surrogateescape")
        keeper.if_ended = self.lost

    def check(self) -> None:
        """Raises BookError if the connection is lost."""
        self.keeper.ask("")

    def shell(self) -> Shell:
        """A new shell in the folder, with the variables that --setup left."""
        if self.keeper.process.poll() is not None:  # ssh would log in anew.
            raise BookError(self.lost)
        shell = Shell(self._ssh)
        self._shells.append(shell)
        shell.if_ended = self.lost
        shell.send(_ENTER.format(folder=words(self._folder)))
        shell.ask("")  # Skips whatever the account's start-up files print.
        return shell

    def close(self) -> None:
        for shell in self._shells:
            shell.process.terminate()
            shell.process.wait()
        self.keeper.end_input()
        try:
            with suppress(subprocess.TimeoutExpired):
                self.keeper.process.wait(_TIDY_UP_SECONDS if self._folder else 0)
        finally:
            self.keeper.process.terminate()
            self.keeper.process.wait()
            self._sockets.cleanup()
