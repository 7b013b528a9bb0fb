"""Runs one test of an asserts file, in a sandbox that holds no submission. checker/grade/asserts.cpp is the other side.

Each message is a list in the wire form, and a newline. We hear the test, then say one of these:

    call NAME KEYWORDS LABELS ARGUMENT...
    passed | failed WHY | broken WHY | raised NUMBER_OF_THE_CALL WHERE

To a call we hear `raised TYPE MESSAGE`, or `returned LABELS` and then, a line each, the result and the arguments.
"""

from __future__ import annotations

import _thread
import ast
import builtins
import os
import sys
from itertools import islice

import python_driver as wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any, Callable, NoReturn

# What using a wrong result can raise, as in len(None).
MISUSE = (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError)
# One thread at a time talks to Gavel.
TURN: Any = getattr(_thread, "RLock")()


class Node:
    """Equal to a node or a list of the same values."""

    def __eq__(self, other: object) -> bool:
        return bool(values_of(self) == (values_of(other) if hasattr(other, "val") else other))

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return repr(values_of(self))


class ListNode(Node, wire.ListNode):
    pass


class TreeNode(Node, wire.TreeNode):
    pass


def values_of(node: Any) -> list[Any]:
    return wire.Writer("a node").node_values(node, wire.links_of(node))


def say(message: bytes) -> None:
    text = memoryview(message + b"\n")
    while text:
        text = text[os.write(4, text):]


def end(*message: Any) -> NoReturn:
    """At once, so that no `except` in the file can change the verdict."""
    with TURN:
        say(wire.Writer("a message").text(message))
        os._exit(0)


def cut(text: str) -> str:
    return text if len(text) <= 200 else text[:200] + "..."


def update(old: Any, new: Any) -> None:
    """Makes an argument hold what the function left in its copy, where no label has: outside Python, and for a list
    that became nodes. Items that are still equal stay the same objects."""
    if old is new:
        return
    if isinstance(old, list) and isinstance(new, (list, Node)):
        items = new if isinstance(new, list) else values_of(new)
        old[:] = [old[at] if old[at: at + 1] == [item] else item for at, item in enumerate(items)]
    elif isinstance(old, tuple) and isinstance(new, (list, tuple)):
        for before, after in zip(old, new):
            update(before, after)
    else:
        wire.refill(old, new)


def names_from_calls(tree: ast.AST, functions: set[str], may_change: Callable[[str], bool]) -> set[str]:
    """The names that may hold something that the submission gave or changed."""

    def names_in(*nodes: Any) -> set[str]:
        parts = [each for node in nodes if node for each in ast.walk(node)]
        attributes = {each.attr for each in parts if isinstance(each, ast.Attribute)}
        return {each.id for each in parts if isinstance(each, ast.Name)} | (attributes & functions)

    modules = {
        each.asname or each.name for node in ast.walk(tree) if isinstance(node, ast.Import) for each in node.names
    }
    flows: list[tuple[set[str], set[str]]] = []
    defined = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            flows.append((names_in(node.value), names_in(*node.targets)))
        elif isinstance(node, (ast.AugAssign, ast.AnnAssign, ast.NamedExpr)):
            flows.append((names_in(node.value), names_in(node.target)))
        elif isinstance(node, (ast.For, ast.comprehension)):
            flows.append((names_in(node.iter), names_in(node.target)))
        elif isinstance(node, ast.FunctionDef):
            flows.append((names_in(node), {node.name}))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in defined:
            flows += [(names_in(given), {own.arg}) for given, own in zip(node.args, defined[node.func.id].args.args)]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr not in functions:
            flows.append((names_in(*node.args), names_in(node.func) - modules))
        elif isinstance(node, ast.Call):
            handed = [*node.args, *(each.value for each in node.keywords)]
            changed = {each.id for each in handed if isinstance(each, ast.Name) and may_change(each.id)}
            flows.append((names_in(node.func), changed))
    names = set(functions)
    while more := {name for sources, targets in flows if sources & names for name in targets} - names:
        names |= more
    return names


def always_fails(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return isinstance(node.test, ast.Constant) and not node.test.value
    return isinstance(node, ast.Raise)


def always_true(test: ast.expr) -> bool:
    """Brackets that make a container of what was meant to be checked."""
    if isinstance(test, (ast.Tuple, ast.List, ast.Set)):
        return any(not isinstance(item, ast.Starred) for item in test.elts)
    if isinstance(test, (ast.ListComp, ast.SetComp)):
        return isinstance(test.elt, ast.Compare) and not any(loop.ifs for loop in test.generators)
    return False


class Watched(ast.NodeTransformer):
    """Makes the file tell of each check, and of the values that an assert compares."""

    def __init__(self, file: str, functions: list[str]) -> None:
        self.file = file
        self.functions = functions
        self.scope: ast.AST | None = None

    @staticmethod
    def noted(value: ast.expr, place: tuple[int, int] = (0, 0)) -> ast.expr:
        return Watched.hook("note", value, value, *map(ast.Constant, place))

    @staticmethod
    def hook(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name("_gavel_" + name, ast.Load()), list(arguments), []), place)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self.scope = self.scope, node
        self.generic_visit(node)
        self.scope = outer
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        test = node.test
        if isinstance(test, ast.Compare):
            sides = [self.noted(side, (node.lineno, at)) for at, side in enumerate([test.left, *test.comparators])]
            test.left, *test.comparators = sides
        elif not isinstance(test, ast.Constant):
            node.test = self.hook("truth", test, test, ast.Constant(node.lineno), ast.Constant(always_true(test)))
        failing: list[ast.stmt] = [ast.Expr(self.hook("failing", node)), ast.Raise()]
        return ast.copy_location(ast.Try([node], [ast.ExceptHandler(None, None, failing)], [], []), node)

    def visit_If(self, node: ast.If) -> ast.AST:
        if any(map(always_fails, node.body + node.orelse)):
            node.test = self.noted(node.test)
        return self.generic_visit(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        is_broad = node.type is None or getattr(node.type, "id", "") in ("Exception", "BaseException")
        if is_broad and all(isinstance(step, (ast.Pass, ast.Continue)) for step in node.body):
            node.body.insert(0, ast.Expr(self.hook("swallowed", node)))
        self.generic_visit(node)
        if self.scope is not None and any(map(always_fails, ast.walk(self.scope))):
            node.body.insert(0, ast.Expr(self.noted(ast.copy_location(ast.Constant(None), node))))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        return self.noted(node) if name.startswith("assert") or name == "raises" else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        """The function is the submission's, from wherever the file imports it."""
        if any(each.name in self.functions and not each.asname for each in node.names):
            node.module, node.level = "solution", 0
        return node


class Test:
    def __init__(self) -> None:
        self.reader = wire.Reader({"ListNode": ListNode, "TreeNode": TreeNode})
        self.name, self.file, self.source, self.prelude, self.functions, self.parameters = self.hear()
        self.space: dict[str, Any] = {"__name__": "asserts", "ListNode": ListNode, "TreeNode": TreeNode}
        self.calls = 0
        self.checked = False
        self.changed = False  # whether any call changed an argument
        self.main_thread = _thread.get_ident()
        self.sides: dict[tuple[int, int], Any] = {}

    def hear(self) -> Any:
        message = self.reader.value()
        self.reader.until(b"\n")
        return message

    def note(self, value: Any, line: int, side: int) -> Any:
        self.checked = True
        self.sides[line, side] = value
        return value

    def truth(self, value: Any, line: int, is_always_true: bool) -> Any:
        if is_always_true or callable(value) or hasattr(value, "__next__"):
            advice = "remove the brackets, or use all()"
            end("broken", f"{self.file}:{line}: an assert of a {type(value).__name__} is always true; {advice}")
        return self.note(value, 0, 0)

    def swallowed(self) -> None:
        error = sys.exc_info()[1]
        if isinstance(error, AssertionError) and "_gavel_call" not in vars(error):
            self.report(error)

    def failing(self) -> None:
        """Nothing need ever ask a thread, or a pool of them, how it ended."""
        if _thread.get_ident() != self.main_thread:
            self.swallowed()

    def stand_in(self, name: str) -> Callable[..., Any]:
        def function(*given: Any, **named: Any) -> Any:
            later = self.parameters[len(given):][: len(named)] if self.parameters else list(named)
            if set(later) != set(named):
                end("broken", f"{self.file}: an argument given by name must be one of the signature's")
            with TURN:
                return self.call(name, [*given, *(named[each] for each in later)], later)

        function.__name__ = name
        return function

    def call(self, name: str, arguments: list[Any], keywords: list[str]) -> Any:
        labels = wire.Labels()
        try:
            sent = wire.Writer("an argument", labels=labels).text(arguments)
        except wire.Malformed as error:
            end("broken", f"{self.file}: {error}")
        head = wire.Writer("a message").text(["call", name, keywords, " ".join(labels.said)])
        say(b"l%d " % (4 + len(arguments)) + head.partition(b" ")[2] + sent.partition(b" ")[2])
        self.calls += 1
        verb, *words = self.hear()
        if verb == "raised":
            raise self.exception(*words)
        given = list(arguments)  # the list itself has a label, and is filled anew
        labels.hear(words[0])
        self.reader.labels = labels
        try:
            result, afterwards = self.hear(), self.hear()
            for before, after in zip(given, afterwards):
                update(before, after)
            self.changed = self.changed or wire.Writer("an argument", wire.MOST_NESTING + 1).text(given) != sent
        except (TypeError, ValueError, wire.Malformed) as error:
            end("failed", f"that is no value of Python's: {error}")
        self.reader.labels = None
        return result

    def exception(self, name: str, message: str) -> Exception:
        kind: Any = self.space.get(name, getattr(builtins, name, None))
        if not (isinstance(kind, type) and issubclass(kind, Exception)) or name == "ExceptionGroup":
            kind = type(name if name.isidentifier() else "Exception", (Exception,), {})
        error: Exception = kind.__new__(kind)
        error.args = (message,)
        vars(error)["_gavel_call"] = self.calls
        return error

    def run(self) -> None:
        tree = Watched(self.file, self.functions).visit(ast.parse(self.source, self.file))
        code = compile(ast.fix_missing_locations(tree), self.file, "exec", dont_inherit=True)
        if "random" in self.source:
            __import__("random").seed(0)  # every submission gets the same calls
        stand_ins = {name: self.stand_in(name) for name in self.functions}
        module = sys.modules["solution"] = sys.modules["submission"] = type(sys)("solution")
        sys.modules["asserts"] = type(sys)("asserts")  # dataclasses look for their module
        exec(compile(self.prelude, "the prelude", "exec", dont_inherit=True), self.space)
        vars(module).update(self.space, **stand_ins, __name__="solution")
        self.space.update(stand_ins, candidate=stand_ins[self.functions[0]])
        hooks = (self.note, self.truth, self.failing, self.swallowed)
        self.space.update({"_gavel_" + hook.__name__: hook for hook in hooks})
        if "thread" in self.source.lower():
            setattr(__import__("threading"), "excepthook", lambda ended: self.report(ended.exc_value))
        exec(code, self.space)
        test = self.space[self.name]
        if test(*self.arguments_for(test, stand_ins)) not in (None, True):
            end("broken", f"{self.file}: {self.name} must assert, and not return or yield a value")
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()  # waits for the file's threads, as Python does at its end

    def arguments_for(self, test: Any, stand_ins: dict[str, Any]) -> list[Any]:
        plain = getattr(test, "__wrapped__", test)
        wanted = plain.__code__.co_varnames[: plain.__code__.co_argcount - len(plain.__defaults__ or ())]
        known = {"candidate": stand_ins[self.functions[0]], **stand_ins}
        if self.name == "check" and len(wanted) == 1:
            return [known["candidate"]]
        unknown = [name for name in wanted if name not in known]
        if unknown and plain is test:
            end("broken", f"{self.file}: {self.name} takes {unknown[0]}, but pytest's fixtures are not supplied")
        return [] if unknown else [known[name] for name in wanted]  # a decorator may supply them

    def last_step(self, error: BaseException) -> TracebackType | None:
        """The innermost in the file."""
        last, step = None, error.__traceback__
        while step is not None:
            last = step if step.tb_frame.f_code.co_filename == self.file else last
            step = step.tb_next
        return last

    def is_another_test(self, node: ast.stmt, line: int) -> bool:
        name = getattr(node, "name", "")
        return name.startswith("test_") and name != self.name and not node.lineno <= line <= (node.end_lineno or 0)

    def uses_a_result(self, step: TracebackType) -> bool:
        tree, code = ast.parse(self.source), step.tb_frame.f_code
        first, last = (step.tb_lineno, 0), (step.tb_lineno + 1, 0)
        if hasattr(code, "co_positions"):
            line, end_line, column, end_column = next(islice(code.co_positions(), step.tb_lasti // 2, None))
            if line and end_line and column is not None and end_column:
                first, last = (line, column), (end_line, end_column)
        tree.body = [node for node in tree.body if not self.is_another_test(node, step.tb_lineno)]
        tests = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == self.name]
        values = {**step.tb_frame.f_globals, **step.tb_frame.f_locals}
        names = names_from_calls(
            tree,
            {*self.functions, "candidate", *(own.arg for test in tests for own in test.args.args)},
            lambda name: self.changed and not isinstance(values.get(name), (int, float, str, bytes)),
        )
        used = (node for node in ast.walk(tree) if isinstance(node, (ast.Name, ast.Attribute)))
        return any(
            getattr(node, "id", getattr(node, "attr", "")) in names and first <= (node.lineno, node.col_offset) < last
            for node in used
        )

    def compared(self, line: int) -> tuple[str, str]:
        """The statement on that line, and the values that it compared."""
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or 0):
                values = ""
                if isinstance(node.test, ast.Compare) and len(node.test.ops) == 1:
                    left, right = (cut(repr(self.sides.get((node.lineno, side)))) for side in (0, 1))
                    values = f": the left side is {left} and the right side is {right}"
                return cut("assert " + ast.unparse(node.test)), values
        return cut(self.source.splitlines()[line - 1].strip()), ""

    def report(self, error: BaseException) -> NoReturn:
        step, message = self.last_step(error), cut(wire.message_of(error))
        what = type(error).__name__ + (": " if message else "") + message
        if step is None:
            end("broken", f"{self.file}: {what}")
        statement, values = self.compared(step.tb_lineno)
        place = f"{self.file}:{step.tb_lineno}: {statement}"
        if "_gavel_call" in vars(error):
            end("raised", vars(error)["_gavel_call"], place)
        if self.calls > 0 and (isinstance(error, AssertionError) or type(error).__name__ == "Failed"):  # pytest's
            end("failed", f"{place} failed{values}" + (f" ({message})" if message else ""))
        is_misuse = self.calls > 0 and isinstance(error, MISUSE) and self.uses_a_result(step)
        end("failed" if is_misuse else "broken", f"{place} raised {what}")


def main() -> None:
    getattr(sys, "set_int_max_str_digits", int)(0)
    test = Test()
    try:
        test.run()
    except BaseException as error:
        test.report(error)
    if test.calls == 0:
        end("broken", f"{test.file}: {test.name} never calls the submission's {test.functions[0]}")
    if not test.checked:
        end("broken", f"{test.file}: {test.name} checks nothing: it reached no assert")
    end("passed")


main()
