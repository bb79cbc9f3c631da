"""A name that was once public stays. `public_names.txt` only ever grows."""

import ast
import json
from pathlib import Path

from support.commands import ROOT, run
from support.commands_tree import commands_under, flags_of

RECORDED = Path(__file__).with_name("public_names.txt")


def command_names():
    for path in commands_under():
        for flag in flags_of(*path):
            yield " ".join(["assay", *path]), flag
    for kind in ("presets", "prompts"):
        yield from ((kind, line.split()[0]) for line in run(kind).stdout.splitlines())


def routes():
    described = json.loads((ROOT / "src/assay/server/openapi.json").read_text())
    for route, methods in described["paths"].items():
        yield from ((method.upper(), route) for method in methods)


def members_of(owner, node):
    """A function's arguments, with the places of those that have one; or a class's members."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        yield from ((owner, f"{each.arg}@{i}") for i, each in enumerate(node.args.args))
        yield from ((owner, each.arg) for each in node.args.kwonlyargs)
        return
    for member in node.body:
        name = getattr(member, "name", None) or getattr(getattr(member, "target", None), "id", "_")
        if not name.startswith("_") or name in ("__init__", "__call__"):
            yield owner, name
            if hasattr(member, "args"):
                yield from members_of(f"{owner}.{name}", member)


def python_names():
    """From the source, since the adapters import trainers that are not installed."""
    trees = {path: ast.parse(path.read_text()) for path in (ROOT / "python/assay").rglob("*.py")}
    nodes = [node for tree in trees.values() for node in tree.body]
    defined = {node.name: node for node in nodes if hasattr(node, "name")}
    for path, tree in trees.items():
        parts = path.relative_to(ROOT / "python").with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        for node in tree.body:
            if ast.unparse(node).startswith("__all__"):
                for name in ast.literal_eval(node.value):
                    yield module, name
                    if name in defined:
                        yield from members_of(f"{module}.{name}", defined[name])


def test_the_public_names_are_those_recorded():
    recorded = {
        (owner, name)
        for line in RECORDED.read_text().splitlines()
        for owner, names in [line.split(": ")]
        for name in names.split()
    }
    present = {*command_names(), *routes(), *python_names()}
    assert sorted(recorded - present) == [], "users may rely on these, so bring them back"
    assert sorted(present - recorded) == [], f"add these to {RECORDED.name}, or make them private"
