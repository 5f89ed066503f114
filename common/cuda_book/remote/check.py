"""`book check --remote`: the simulator here comes first, so a wrong answer waits in no queue."""

import argparse
import os
from collections.abc import Sequence

from cuda_book import check, exercises, grader
from cuda_book.exercises import Exercise
from cuda_book.grader import Verdict
from cuda_book.remote import recipes
from cuda_book.remote.cluster import Cluster, Node
from cuda_book.remote.shell import words

# The limits of grader.py. A POSIX shell counts a file's size in blocks of 512 bytes.
_LIMITED = """\
cd "$BOOK_FOLDER" && ulimit -S -t {cpu} && ulimit -S -f {blocks} &&
  LC_ALL=C BOOK_SEED={seed} timeout --foreground -k 5 {wall} {program} >printed 2>said
exit"""
_TIMED_OUT = 124


def run(args: argparse.Namespace, cluster: Cluster) -> int:
    return check.run(args, _Examiner(cluster, args))


def graded(node: Node, program: str) -> Verdict:
    """Runs an answer that is linked with its checks."""
    limited = _LIMITED.format(
        cpu=grader.CPU_SECONDS,
        blocks=grader.MOST_PRINTED // 512,
        seed=words(os.environ.get("BOOK_SEED", "")),
        wall=grader.WALL_SECONDS,
        program=program,
    )
    scripts = [f"exec 2>/dev/null; {limited}", "cat printed", "cat said"]
    (status, _), *streams = node.shell.ask_all(scripts)
    printed, said = (text.decode(errors="replace") for _, text in streams)
    ending = None if status == _TIMED_OUT else 128 - status if 128 < status < 160 else status
    return grader.judge(ending, printed, said)


class _Examiner(check.Examiner):
    def __init__(self, cluster: Cluster, args: argparse.Namespace) -> None:
        super().__init__("sim", args.student)
        self.cluster = cluster
        self.no_gpu = ""

    def prepare(self, chosen: Sequence[Exercise]) -> None:
        if simulated := [exercise for exercise in chosen if not exercise.needs_gpu]:
            super().prepare(simulated)

    def examine_all(self, chosen: Sequence[Exercise]) -> check.Results:
        results = dict(zip(chosen, super().examine_all(chosen), strict=True))
        for exercise, (content, verdict) in results.items():  # The simulator has not seen them all.
            refusal = grader.refusal(exercises.normalised(content), self.shown(exercise))
            results[exercise] = content, refusal or verdict
        answers = {
            exercise: recipes.answer(exercise, content, self.shown(exercise))
            for exercise, (content, verdict) in results.items()
            if verdict.solved
        }
        programs = self.cluster.try_to_build(list(answers.values())) if answers else []
        for exercise, built in zip(answers, programs, strict=True):
            if built.program:
                where = self.cluster.node.description
                verdict = graded(self.cluster.node, built.program)
            else:
                where, verdict = self.cluster.host, grader.compile_error(built.diagnostics)
            places = where if exercise.needs_gpu else f"the simulator and {where}"
            message = f"All checks pass on {places}."
            message = message if verdict.solved else f"On {where}:\n{verdict.message}"
            results[exercise] = results[exercise][0], Verdict(verdict.kind, message)
        self.cluster.release()  # A watch holds no GPU while the reader thinks.
        yield from results.values()
