"""`book check`: grades the reader's exercises, or a student's."""

import argparse
import json
import os
import select
import sys
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from cuda_book import backend, build, chapters, exercises, grader, hint, progress, toolchain
from cuda_book.errors import BookError, say
from cuda_book.exercises import Exercise
from cuda_book.grader import Verdict
from cuda_book.paths import display

Results = Generator[tuple[bytes, Verdict], None, None]  # What was graded, and the verdict on it.

_POLL_SECONDS = 0.1
_LARGEST_FILE = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "exercise", nargs="?", help="a name, a number or a chapter (default: the next unsolved)"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--watch", action="store_true", help="check again whenever you save")
    mode.add_argument("--all", action="store_true", help="every exercise, or a whole chapter's")
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")
    parser.add_argument(
        "--from", dest="student", type=Path, metavar="DIR", help="grade the files in this folder"
    )
    backend.add_argument(parser, "gpu: insist on a GPU as well as the simulator; sim: leave it out")


def run(args: argparse.Namespace, examiner: "Examiner | None" = None) -> int:
    if args.watch and (args.json or args.student):
        raise BookError("--watch goes with neither --json nor --from.")
    if args.student and not args.student.is_dir():
        raise BookError(f"there is no folder '{args.student}'.")
    if not args.student:
        exercises.work_root()  # With no working copy, this refuses before anything is built.
    scope, named = _scope(args.exercise)
    examiner = examiner or Examiner(args.on, args.student)
    whole = len(scope)
    scope = examiner.within_reach(scope)
    if len(scope) < whole and (args.all or args.student or not _unsolved(scope)):
        say(f"Passing over {whole - len(scope)} exercises that need a GPU: {examiner.no_gpu}.")
    if args.watch:
        return _watch(examiner, scope, named)

    chosen = scope if named or args.all or args.student else _unsolved(scope)[:1]
    if not (chosen or args.json):
        print(f"All {len(scope)} exercises are solved.")
        return 0
    examiner.prepare(chosen)
    as_table = not args.json and (args.all or len(chosen) > 1)
    verdicts = []
    with closing(examiner.examine_all(chosen)) as results:
        for exercise, (content, verdict) in zip(chosen, results, strict=True):
            examiner.record(exercise, content, verdict)
            verdicts.append(verdict)
            if as_table:
                print(f"{exercise.number:>5}  {exercise.name:<24}  {verdict.kind}", flush=True)

    solved = sum(verdict.solved for verdict in verdicts)
    if args.json:
        rows = [examiner.row(*pair) for pair in zip(chosen, verdicts, strict=True)]
        print(json.dumps({"exercises": rows, "solved": solved, "total": len(rows)}, indent=2))
    elif as_table:
        print(f"{solved} of {len(chosen)} solved.")
    else:
        examiner.show(chosen[0], verdicts[0])
    return 0 if solved == len(chosen) else 1


def _scope(name: str | None) -> tuple[list[Exercise], bool]:
    """The exercises that the command is about, and whether it named one of them."""
    if name is None:
        return exercises.every(), False
    try:
        return [exercises.find(name)], True
    except BookError as no_exercise:
        try:
            chapter = chapters.find(name).name
        except BookError as no_chapter:
            helpful = [error for error in (no_exercise, no_chapter) if "Did you mean" in str(error)]
            raise (*helpful, no_exercise)[0] from None
    if scope := [one for one in exercises.every() if one.chapter == chapter]:
        return scope, False
    raise BookError(f"{chapter} has no exercises.")


def _unsolved(scope: Sequence[Exercise]) -> list[Exercise]:
    done = progress.load()
    return [exercise for exercise in scope if done.status(exercise) != "solved"]


class Examiner:
    """Grades on the simulator, and then on the GPU where there is one."""

    def __init__(self, on: str | None, student: Path | None) -> None:
        self.student = student
        self.on = on
        self.backends = [backend.choose("sim")]
        if (other := backend.choose(on)).gpu:
            self.backends.append(other)
        self.environments: dict[str, dict[str, str]] = {}
        self.no_simulator = ""
        self.no_gpu = "" if other.gpu else other.why_no_gpu or "--on sim leaves it out"

    def within_reach(self, scope: Sequence[Exercise]) -> list[Exercise]:
        """Leaves out the exercises that need a GPU, if there is none. Something must remain."""
        if reached := [one for one in scope if not (one.needs_gpu and self.no_gpu)]:
            return reached
        what = f"{scope[0].name} needs" if len(scope) == 1 else "these exercises need"
        raise BookError(f"{what} a GPU, but {self.no_gpu}. --remote can use another machine's.")

    def _backends_for(self, exercise: Exercise) -> list[backend.Backend]:
        return [each for each in self.backends if each.gpu or not exercise.needs_gpu]

    def prepare(self, chosen: Sequence[Exercise]) -> None:
        """Builds the checks. Of two back ends, one may be left out for want of a compiler."""
        for exercise in chosen:  # A watch may have lost its GPU that way since it began.
            self.within_reach([exercise])
        for each in list(self.backends):
            try:
                self.environments[each.name] = build.environment(toolchain.compilers(each))
            except BookError as reason:
                is_needed = any(self._backends_for(exercise) == [each] for exercise in chosen)
                if is_needed or each.name == self.on:
                    raise
                self.backends.remove(each)
                say(f"Leaving out {each.description}: {reason}")
                self.no_simulator = "" if each.gpu else str(reason)
                self.no_gpu = str(reason).rstrip(".") if each.gpu else ""
        for each in self.backends:
            graded = [exercise for exercise in chosen if each in self._backends_for(exercise)]
            if names := sorted({name for one in graded for name in grader.targets(one)}):
                build.make(each, [build.Target(name) for name in names], tests={})

    def file(self, exercise: Exercise) -> Path:
        if not self.student:
            return exercise.file
        # A copy of the book, of its exercises folder, or of one chapter's.
        places = [self.student.joinpath(*exercise.relative.parts[depth:]) for depth in range(3)]
        return next((place for place in places if place.is_file()), places[0])

    def shown(self, exercise: Exercise) -> str:
        return display(self.file(exercise).absolute())

    def examine_all(self, chosen: Sequence[Exercise]) -> Results:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            try:
                yield from pool.map(self.examine, chosen)
            except BaseException:  # Ctrl-C reaches only this thread.
                pool.shutdown(wait=False, cancel_futures=True)
                grader.abandon()
                raise

    def examine(self, exercise: Exercise) -> tuple[bytes, Verdict]:
        shown = self.shown(exercise)
        try:
            with self.file(exercise).open("rb") as file:
                content = file.read(_LARGEST_FILE + 1)
        except OSError as error:
            advice = "" if self.student else f" `./book reset {exercise.name}` hands it out again."
            return b"", Verdict("missing", f"{shown}: {error.strerror}.{advice}")
        if len(content) > _LARGEST_FILE:
            return content, Verdict("compile-error", f"{shown} is over 1 MiB long.")

        for each in self._backends_for(exercise):
            environment = self.environments[each.name]
            verdict = grader.grade(build.folder(each), exercise, content, shown, environment)
            if not verdict.solved:
                where = f"On {each.description}:\n" if each.gpu else ""
                return content, Verdict(verdict.kind, where + verdict.message)
        places = " and ".join(each.description for each in self._backends_for(exercise))
        if self.no_simulator and not exercise.needs_gpu:
            return content, Verdict(
                "unchecked",
                f"The results are right on {places}. But only the simulator checks the budgets,\n"
                "races, bounds and leaks, and it cannot be built here without clang++.\n"
                "They were not checked, so this is not recorded as solved.",
            )
        return content, Verdict("solved", f"All checks pass on {places}.")

    def record(self, exercise: Exercise, content: bytes, verdict: Verdict) -> None:
        if self.student or verdict.kind in ("missing", "unchecked"):
            return
        digest = progress.digest(content)
        with progress.changing() as done:
            if verdict.solved:
                done.passed[exercise.name] = digest
            elif done.passed.get(exercise.name) == digest:  # The checks have changed since.
                del done.passed[exercise.name]

    def row(self, exercise: Exercise, verdict: Verdict) -> dict[str, object]:
        return {
            "name": exercise.name,
            "number": exercise.number,
            "file": str(self.file(exercise)) if self.student else str(exercise.relative),
            "solved": verdict.solved,
            "verdict": verdict.kind,
            "message": verdict.message,
        }

    def show(self, exercise: Exercise, verdict: Verdict, *, watching: bool = False) -> None:
        print(f"Exercise {exercise.number}: {exercise.title}")
        print(f"{self.shown(exercise)}\n\n{verdict.message}\n")
        if self.student or verdict.kind in ("missing", "unchecked"):
            print("Solved." if verdict.solved else "Not solved.")
        elif not verdict.solved:
            asking = "Type h and Enter" if watching else f"Run `./book hint {exercise.name}`"
            print(f"Not solved yet. The task is at the top of the file. {asking} for a hint.")
        else:
            comparing = f" `./book diff {exercise.name}` shows the book's answer, and why."
            print("Solved." + comparing * exercise.solution.exists())
            left = _unsolved(self.within_reach(exercises.every()))
            order = exercises.every().index
            later = [other for other in left if order(other) > order(exercise)] + left
            if later and not watching:
                print(f"Next is {later[0].number}: ./book check {later[0].name}")
        sys.stdout.flush()


def _watch(examiner: Examiner, scope: Sequence[Exercise], named: bool) -> int:
    """Stays with an exercise that was named; otherwise moves on as each is solved."""
    while chosen := scope if named else _unsolved(scope):
        exercise = chosen[0]
        examiner.prepare([exercise])
        while True:
            [(content, verdict)] = examiner.examine_all([exercise])
            examiner.record(exercise, content, verdict)
            examiner.show(exercise, verdict, watching=True)
            if verdict.solved and not named:
                print(f"\n{'-' * 40}\n")
                break
            say("Watching the file. Ctrl-C stops.")
            _wait_for_change(exercise, None if verdict.kind == "missing" else content)
            # What scrolls off stays in the terminal's history.
            print("\n" * os.get_terminal_size().lines + "\033[H" if sys.stdout.isatty() else "")
            say("Checking...")
    print(f"All {len(scope)} exercises are solved.")
    return 0


def _wait_for_change(exercise: Exercise, checked: bytes | None) -> None:
    """Reads the file again and again: notifications and time stamps fail on WSL and NFS."""
    previous = checked
    typing = sys.stdin.isatty()
    while True:
        if typing and select.select([sys.stdin], [], [], _POLL_SECONDS)[0]:
            typing = bool(line := sys.stdin.readline())
            if line.strip().lower() in ("h", "hint"):
                hint.show_next(exercise)
        elif not typing:
            time.sleep(_POLL_SECONDS)
        try:
            with exercise.file.open("rb") as file:
                content = file.read(_LARGEST_FILE + 1)
        except OSError:  # An editor that saves by renaming leaves a moment with no file.
            continue
        if content != checked and content == previous:  # It has changed, and is whole.
            return
        previous = content
