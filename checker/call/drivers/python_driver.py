"""Serves calls of a submission's function; wire.h has the protocol. Gavel adds a last line that calls serve().

It starts once for each test, so it imports nothing that takes time.
"""

from __future__ import annotations

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Iterator

MOST_NESTING = 100
MOST_VALUES = 2_000_000
FOLDER = os.path.dirname(__file__) + "/"

# What practice sites import for their users. Each module's own name is there too.
USUAL_NAMES = {
    "bisect": "bisect_left bisect_right insort insort_left insort_right",
    "collections": "ChainMap Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "functools": "cache cmp_to_key lru_cache partial reduce",
    "heapq": "heapify heappop heappush heappushpop heapreplace nlargest nsmallest",
    "itertools": "accumulate chain combinations combinations_with_replacement groupby islice pairwise permutations "
    "product starmap zip_longest",
    "math": "ceil comb factorial floor gcd hypot inf isqrt lcm log log10 log2 perm pi prod sqrt",
    "operator": "itemgetter xor",
    "random": "randint",
    "re": "",
    "string": "ascii_letters ascii_lowercase ascii_uppercase",
    "sys": "maxsize",
    "typing": "Any Callable DefaultDict Deque Dict FrozenSet Generator Iterable Iterator List Mapping Optional "
    "Sequence Set Tuple Union",
}


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val = val
        self.left = left
        self.right = right


class Unusable(Exception):
    """The function cannot be called."""


class Malformed(Exception):
    """The result cannot be sent."""


def counted(tag: bytes, content: str | bytes) -> bytes:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return b"%s%d:%s " % (tag, len(data), data)


def message_of(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except Exception:
        return ""


class Writer:
    def __init__(self, subject: str, room: int = MOST_NESTING) -> None:
        self.subject = subject
        self.room = room
        self.parts: list[bytes] = []
        self.open: set[int] = set()

    def text(self, value: Any) -> bytes:
        self.add(value)
        return b"".join(self.parts)

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind is bool:
            self.parts.append(b"b%d " % value)
        elif value is None:
            self.parts.append(b"n ")
        elif issubclass(kind, int):
            self.parts.append(b"i%s " % int.__repr__(value).encode())
        elif issubclass(kind, float):
            self.parts.append(b"f%s " % float.__repr__(value).encode())
        elif issubclass(kind, (str, bytes, bytearray)):
            self.parts.append(counted(b"s" if issubclass(kind, str) else b"y", value))
        elif issubclass(kind, dict):
            self.add_items(b"d", value, [part for pair in value.items() for part in pair])
        elif issubclass(kind, (set, frozenset)):
            self.add_items(b"e", value, list(value))
        elif issubclass(kind, (list, tuple)) or kind.__name__ == "deque":
            self.add_items(b"t" if issubclass(kind, tuple) else b"l", value, value)
        elif kind.__module__ == "numpy" and type(value.tolist()) is not kind:
            self.add(value.tolist())
        elif hasattr(value, "val") and hasattr(value, "left") and hasattr(value, "right"):
            self.add_items(b"T", value, self.node_values(value, ("left", "right")))
        elif hasattr(value, "val") and hasattr(value, "next"):
            self.add_items(b"L", value, self.node_values(value, ("next",)))
        else:
            self.parts.append(counted(b"o", kind.__name__ + " object"))

    def add_items(self, tag: bytes, whole: Any, items: Any) -> None:
        if id(whole) in self.open:
            raise Malformed(f"{self.subject} has a cycle: it holds itself")
        if items and len(self.open) >= self.room:
            raise Malformed(f"{self.subject} is nested more than {MOST_NESTING} deep")
        if len(self.parts) + len(items) > MOST_VALUES:
            raise Malformed(f"{self.subject} has more than {MOST_VALUES:,} values")
        self.parts.append(b"%s%d " % (tag, len(items) // 2 if tag == b"d" else len(items)))
        self.open.add(id(whole))
        for item in items:
            self.add(item)
        self.open.remove(id(whole))

    def node_values(self, first: Any, links: tuple[str, ...]) -> list[Any]:
        """In level order. Trees may share a subtree, so only a node below itself is a cycle."""
        nodes, seen, shared = [first], set(), False
        for node in nodes:
            if node is None:
                continue
            if id(node) in seen and not shared:
                shared = True
                self.refuse_cycle(first, links)
            if len(nodes) > 2 * MOST_VALUES:
                raise Malformed(f"{self.subject} has more than {MOST_VALUES:,} values")
            seen.add(id(node))
            nodes += [getattr(node, link) for link in links]
        while nodes[-1] is None:
            nodes.pop()
        return [None if node is None else node.val for node in nodes]

    def refuse_cycle(self, first: Any, links: tuple[str, ...]) -> None:
        finished: dict[int, bool] = {}
        stack = [(first, False)]
        while stack:
            node, leaving = stack.pop()
            if leaving:
                finished[id(node)] = True
            elif finished.get(id(node)) is False:
                raise Malformed(f"{self.subject} has a cycle: a node leads back to itself")
            elif node is not None and id(node) not in finished:
                finished[id(node)] = False
                stack += [(node, True)] + [(getattr(node, link), False) for link in links]


class Reader:
    def __init__(self, space: dict[str, Any]) -> None:
        self.space = space
        self.data = b""
        self.at = 0

    def more(self) -> None:
        chunk = os.read(3, max(1 << 16, len(self.data) - self.at))
        if not chunk:
            if "atexit" in sys.modules:
                sys.modules["atexit"]._run_exitfuncs()
            flush_prints()
            os._exit(0)  # without waiting for the submission's threads
        self.data = self.data[self.at :] + chunk
        self.at = 0

    def take(self, size: int) -> bytes:
        while self.at + size > len(self.data):
            self.more()
        self.at += size
        return self.data[self.at - size : self.at]

    def until(self, end: bytes) -> bytes:
        while (found := self.data.find(end, self.at)) < 0:
            self.more()
        token = self.data[self.at : found]
        self.at = found + 1
        return token

    def value(self) -> Any:
        tag = self.take(1)
        if tag in b"syo":
            data = self.take(int(self.until(b":")) + 1)[:-1]
            return data if tag == b"y" else data.decode("utf-8", "surrogatepass") if tag == b"s" else object()
        token = self.until(b" ")
        if tag == b"i":
            return int(token)
        if tag == b"f":
            return float(token)
        if tag in b"nb":
            return token == b"1" if token else None
        if tag == b"d":
            return dict((self.value(), self.value()) for _ in range(int(token)))
        items = [self.value() for _ in range(int(token))]
        if tag in b"LT":
            return self.linked("ListNode" if tag == b"L" else "TreeNode", items)
        return tuple(items) if tag == b"t" else set(items) if tag == b"e" else items

    def node(self, kind: str, value: Any) -> Any:
        try:
            return self.space[kind](value)
        except Exception:  # the submission has no such class of its own, or one that is made in another way
            return ListNode(value) if kind == "ListNode" else TreeNode(value)

    def linked(self, kind: str, values: Any) -> Any:
        links = ("next",) if kind == "ListNode" else ("left", "right")
        nodes = [None if value is None else self.node(kind, value) for value in values]
        children = iter(nodes[1:])
        for node in nodes:
            for link in links if node is not None else ():
                setattr(node, link, next(children, None))
        return nodes[0] if nodes else None

    def as_declared(self, value: Any, annotation: str) -> Any:
        """Where Gavel was given only a name, the function's own annotation says that a list is made of nodes."""
        kind = "ListNode" if "ListNode" in annotation else "TreeNode" if "TreeNode" in annotation else ""
        if not kind or not isinstance(value, (list, tuple)):
            return value
        if "ist[" in annotation:
            return [self.as_declared(item, annotation.partition("ist[")[2]) for item in value]
        return self.linked(kind, value)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield from names_in(constant)


def supply_usual_names(code: CodeType) -> None:
    """They go among the built-in names, where they hide nothing and are not taken for the submission's."""
    used = set(names_in(code))
    for module, names in USUAL_NAMES.items():
        for name in used.intersection([module, *names.split()]):
            loaded = __import__(module)
            setattr(builtins, name, loaded if name == module else getattr(loaded, name, None))
    if "bisect" in used:  # sites give both the module and the function this name
        module_of_bisect: Any = __import__("bisect")

        def bisect(*arguments: Any, **options: Any) -> Any:
            return module_of_bisect.bisect(*arguments, **options)

        bisect.__dict__.update(module_of_bisect.__dict__)
        vars(builtins)["bisect"] = bisect


def calls_any(node: Any, names: tuple[str, ...]) -> bool:
    if isinstance(node, list):
        return any(calls_any(item, names) for item in node)
    if isinstance(node, _ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in names:
        return True
    return isinstance(node, _ast.AST) and any(calls_any(getattr(node, field, None), names) for field in node._fields)


class Submission:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        module = sys.modules["submission"] = type(sys)("submission")
        self.space = vars(module)
        self.failures: list[str] = []

    def load(self, file: str) -> None:
        """Runs each top-level statement alone, so that one which fails, exits or wants input stops no other."""
        path = self.space["__file__"] = FOLDER + file
        with open(path, "rb") as stream:
            tree: Any = compile(stream.read(), path, "exec", _ast.PyCF_ONLY_AST, True)
        whole = compile(tree, path, "exec", 0, True)
        supply_usual_names(whole)
        futures = whole.co_flags & annotations.compiler_flag
        for statement in list(tree.body):
            if isinstance(statement, (_ast.Expr, _ast.Assert)) and calls_any(statement, self.names):
                continue  # the author's own trial, which could hang or leave something behind
            tree.body = [statement]
            try:
                exec(compile(tree, path, "exec", futures, True), self.space)
            except BaseException as error:
                self.failures.append(
                    f"line {statement.lineno} of {file} had raised {type(error).__name__}: {message_of(error)}"
                )

    def function(self, name: str) -> Any:
        solution = self.space.get("Solution")
        if isinstance(solution, type) and hasattr(solution, name):
            return getattr(solution(), name)
        if callable(self.space.get(name)):
            return self.space[name]
        own = dict(self.space)
        if isinstance(solution, type):
            own.update(solution.__dict__)
        found = [key for key, value in own.items() if type(value) is type(serve) and not key.startswith("_")]
        notes = ["it defines " + ", ".join(found[:8])] if found else []
        raise Unusable("; ".join([f"there is no function named {name}", *notes, *self.failures[:1]]))

    def trace(self, error: BaseException) -> str:
        places = []
        step = error.__traceback__
        while step is not None:
            code = step.tb_frame.f_code
            if code.co_filename.startswith(FOLDER) and code.co_filename != __file__:
                places.append((code.co_filename, step.tb_lineno, code.co_name))
            step = step.tb_next
        lines = self.failures[:1] if isinstance(error, NameError) else []
        if len(places) > 4:
            lines.append(f"... {len(places) - 4:,} earlier calls")
        for path, number, name in places[-4:]:
            with open(path, "rb") as stream:
                line = b"".join(stream.read().splitlines()[number - 1 : number]).strip()
            lines += [f"{path[len(FOLDER) :]}, line {number}, in {name}", "    " + line[:200].decode(errors="replace")]
        return "".join(line + "\n" for line in lines)


def parameters_of(function: Any, name: str, given: int) -> list[str]:
    """Their names, if they can be told. Refuses a call with the wrong number of arguments."""
    plain = getattr(function, "__func__", function)
    if type(plain) is not type(serve):
        plain = getattr(plain, "__wrapped__", None)  # as under functools.cache
    if plain is None or type(plain) is not type(serve):
        return []
    code, bound = plain.__code__, hasattr(function, "__func__")
    if bound and code.co_argcount == 0 and not code.co_flags & 4:
        raise Unusable(f"wrong number of arguments: the method {name} lacks self")
    names = list(code.co_varnames[bound : code.co_argcount])
    least = max(len(names) - len(plain.__defaults__ or ()), 0)
    if given < least or (given > len(names) and not code.co_flags & 4):  # 4 stands for *args
        takes = str(least) if least == len(names) else f"{least} to {len(names)}"
        raise Unusable(f"wrong number of arguments: {name} takes {takes}, but the test gives {given}")
    return names


def reply_to(submission: Submission, reader: Reader, name: str, arguments: list[Any], send_back: bool) -> bytes:
    try:
        function = submission.function(name)
        declared = getattr(function, "__annotations__", {})
        for at, parameter in enumerate(parameters_of(function, name, len(arguments))[: len(arguments)]):
            arguments[at] = reader.as_declared(arguments[at], str(declared.get(parameter)))
        result = function(*arguments)
        returns = str(declared.get("return"))
        is_empty_node = result is None and ("ListNode" in returns or "TreeNode" in returns) and "ist[" not in returns
        reply = b"returned " + (b"L0 " if is_empty_node and not send_back else Writer("the result").text(result))
        return reply + Writer("an argument", MOST_NESTING + 1).text(arguments) if send_back else reply
    except Unusable as error:
        return b"unusable " + counted(b"s", str(error))
    except Malformed as error:
        return b"malformed " + counted(b"s", str(error))
    except BaseException as error:
        parts = (type(error).__name__, message_of(error), submission.trace(error))
        return b"raised " + b"".join(counted(b"s", part) for part in parts)


def flush_prints() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        try:
            if stream is not None:
                stream.flush()
        except Exception:  # the submission closed or replaced it
            pass


def serve(entry: str, prelude: str, *names: str) -> None:
    vars(builtins).update(ListNode=ListNode, TreeNode=TreeNode)
    sys.setrecursionlimit(120_000)
    getattr(sys, "set_int_max_str_digits", int)(0)
    sys.path.insert(0, os.path.dirname(FOLDER + entry))
    submission = Submission(names)

    # What is printed while the file loads is no part of any call.
    kept, nowhere = [os.dup(1), os.dup(2)], os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    try:
        for file in filter(None, (prelude, entry)):
            submission.load(file)
    finally:
        flush_prints()
        os.dup2(kept[0], 1)
        os.dup2(kept[1], 2)

    reader = Reader(submission.space)
    name = names[0]
    with open(4, "wb") as replies:
        while True:
            verb, value = reader.until(b" "), reader.value()
            reader.until(b"\n")
            if verb == b"use":
                name = value
                continue
            reply = reply_to(submission, reader, name, value, verb == b"call+")
            flush_prints()
            replies.write(reply + b"\n")
            replies.flush()
