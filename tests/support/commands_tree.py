"""The program's commands and flags, as its own completion lists them."""

from functools import cache

from support.commands import run


def candidates(*words):
    return run("completion", "bash", "--", *words).stdout.split()


@cache
def commands_under(*path):
    """Each as a tuple of words, with `path` itself first."""
    inner = [commands_under(*path, name) for name in candidates(*path, "")]
    return [path, *(command for commands in inner for command in commands)]
