"""The `book` command: picks a subcommand, and turns its failures into plain messages."""

import argparse
import difflib
import importlib
import os
import signal
import sys

from cuda_book.errors import BookError, say

# Each module has add_arguments(parser) and run(args). Only the one in use is imported.
COMMANDS = {
    "run": ("run", "build a chapter or your own files, and run the program"),
    "test": ("testing", "run the tests of one chapter, or of everything"),
    "read": ("read", "build the site and serve it on this machine"),
    "list": ("listing", "list the chapters, the exercises and your progress"),
    "check": ("check", "grade an exercise"),
    "hint": ("hint", "show one more hint for an exercise"),
    "diff": ("diff", "compare your exercise with the book's solution"),
    "reset": ("reset", "start an exercise again, keeping a copy of your work"),
    "quiz": ("quiz", "ask a chapter's questions"),
    "profile": ("profiling", "count what each line of a kernel does"),
    "trace": ("trace", "make a page that shows which thread touched what, step by step"),
    "bench": ("bench", "time a chapter's kernels on your GPU"),
    "doctor": ("doctor", "show what was found on this machine, and what is missing"),
    "init": ("init", "make a working copy of the book, or bring one up to date"),
}


def main() -> int:
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
        return status
    except BookError as error:
        say(f"book: {error}")
    except BrokenPipeError:  # As in `book list | head -1`. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        say(f"book: {error.filename}: {error.strerror}." if error.filename else f"book: {error}")
    except KeyboardInterrupt:
        say("\nbook: interrupted.")
        return 128 + signal.SIGINT
    return 1


def _dispatch(words: list[str]) -> int:
    program_arguments = []
    if "--" in words:
        split = words.index("--")
        words, program_arguments = words[:split], words[split + 1 :]

    if not words or words[0] in ("-h", "--help", "help"):
        _overview().print_help()
        return 0
    name = words[0].lower()
    if name not in COMMANDS:
        nearest = difflib.get_close_matches(name, COMMANDS, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"There are: {', '.join(COMMANDS)}."
        raise BookError(f"there is no command '{words[0]}'. {advice}")

    module, summary = COMMANDS[name]
    command = importlib.import_module(f"cuda_book.{module}")
    parser = argparse.ArgumentParser(f"book {name}", description=f"{summary}.", allow_abbrev=False)
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(words[1:])
    if program_arguments and "program_arguments" not in args:
        parser.error("this command takes nothing after --")
    args.program_arguments = program_arguments
    return int(command.run(args))


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "book",
        description="CUDA, Thread by Thread. Start with: book run vector-add",
        epilog="`book COMMAND --help` shows a command's options.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
