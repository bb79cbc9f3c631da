"""The program's commands and flags, as its help lists them."""

import re
from functools import cache

from support.commands import run


@cache
def help_of(*path):
    return run(*path, "--help").stdout


def flags_of(*path):
    heads = re.findall(r"^ {2,10}(-\S+(?: +-\S+)*)", help_of(*path), re.MULTILINE)
    return re.findall(r"-[\w-]+", " ".join(heads))


def commands_under(*path):
    """Each as a tuple of words, with `path` itself first."""
    listed = help_of(*path).partition("SUBCOMMANDS:\n")[2].partition("\n\n")[0]
    inner = [commands_under(*path, name) for name in re.findall(r"^  (\S+)", listed, re.MULTILINE)]
    return [path, *(command for commands in inner for command in commands)]
