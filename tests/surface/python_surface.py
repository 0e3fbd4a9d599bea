"""Prints the Python package's public names, one member or parameter a line."""

import ast
import sys
from pathlib import Path

package = Path(sys.argv[1])
modules = [ast.parse(path.read_text()) for path in package.glob("*.py")]
statements = [statement for module in modules for statement in module.body]
listing = next(
    each for each in statements if isinstance(each, ast.Assign) and "__all__" in ast.unparse(each)
)
# `Trace.show` gives one.
public = {*ast.literal_eval(listing.value), "Viewer"}


def describe(node, prefix):
    if isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_"):
        print(f"{prefix}{node.target.id}")
    if not isinstance(node, ast.ClassDef | ast.FunctionDef) or node.name.startswith("_"):
        return
    print(f"{prefix}{node.name}")
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            describe(member, f"{prefix}{node.name}.")
        return
    for place, parameter in enumerate(each for each in node.args.args if each.arg != "self"):
        print(f"{prefix}{node.name}({place}: {parameter.arg})")
    for parameter in node.args.kwonlyargs:
        print(f"{prefix}{node.name}({parameter.arg}=)")


for statement in statements:
    if getattr(statement, "name", None) in public:
        describe(statement, "python tracelane.")
