# python3 -c THIS_TEXT SCRIPT: starts once, and forks a process for each run of the script, which then behaves as
# `python3 SCRIPT` would. checker/sandbox/helper/warm_server.h describes the messages on descriptor 3.
#
# The server never runs the script and never reads an order, so every run starts from the same state. If it ends for any
# reason, the script is started cold.

FIRST_GLOBALS = dict(globals())
__builtins__ = dict(vars(__builtins__))  # our own, as the script may change its builtins

import _socket
import atexit
import gc
import io
import os
import resource  # or os.wait4 would import it, after the first run
import sys
from _weakref import CallableProxyType, ProxyType, ref
from os import _exit, stat

SERVER = sys.modules["__main__"]
SCRIPT = sys.argv[1]
FOLDER = os.path.dirname(os.path.realpath(SCRIPT))
WORK = os.getcwd()
LARGEST_ORDER = 128 * 1024
MOST_STREAMS = 20
PLAIN_FILES = {io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.TextIOWrapper}
STREAMS = (sys.stderr, sys.stdout)

# Importing these leaves nothing that a run could tell from its own import. `random` seeds itself anew after a fork.
SHAREABLE = set(
    "argparse array bisect cmath collections contextlib copy dataclasses datetime decimal enum fractions functools heapq "
    "itertools json math operator pathlib queue random re resource statistics string struct textwrap threading time "
    "traceback typing".split()
)
IMPORTED_ON_USE = {"argparse": ["locale", "shutil"]}


def import_ahead() -> None:
    names = os.listdir(FOLDER)
    if any(name.partition(".")[0] in sys.stdlib_module_names for name in names):
        return  # the program's own module would take the place of the library's
    words = set()
    for name in names:
        if name.endswith(".py") and os.path.isfile(path := os.path.join(FOLDER, name)):
            with open(path, encoding="utf-8", errors="replace") as source:
                lines = " ".join(line for line in source if "import" in line)
            words.update(lines.translate(dict.fromkeys(b",;.()'\"", " ")).split())
    for word in sorted(words & SHAREABLE):
        for module in [word, *IMPORTED_ON_USE.get(word, [])]:
            __import__(module)


def hide_our_frame() -> None:
    """The script runs one call deeper than it would alone, and must reach the same depth."""
    set_real_limit, shown = sys.setrecursionlimit, sys.getrecursionlimit()

    def setrecursionlimit(limit: int, /) -> None:
        nonlocal shown
        set_real_limit(limit + 1 if isinstance(limit, int) and 0 < limit < 2**31 - 1 else limit)
        shown = limit

    setrecursionlimit(shown)
    sys.setrecursionlimit, sys.getrecursionlimit = setrecursionlimit, lambda: shown


def let_go_of_the_first_run() -> None:
    """A run could reach the server's files and folder through /proc, and leave something there for the next."""
    sys.stdout.flush()
    printed = not os.path.sameopenfile(1, 2) and os.lseek(1, 0, os.SEEK_CUR) != 0  # the helper hears standard error
    if os.lseek(0, 0, os.SEEK_CUR) != 0 or printed:
        sys.exit("starting the interpreter reads or prints something")
    null = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null, stream)
    os.close(null)
    os.chdir("/")


def serve(channel: _socket.socket) -> None:
    """Returns in each new process. That is forked ahead of its order, while the judge is busy with something else."""
    gc.freeze()  # or each run's collector would touch, and so copy, every page
    channel.send(b"0 0 0")
    while pid := os.fork():
        _, status, usage = os.wait4(pid, 0)
        channel.send(b"%d %d %d" % (status, (usage.ru_utime + usage.ru_stime) * 1e6, usage.ru_maxrss))


def take_order(channel: _socket.socket) -> None:
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(MAIN_GLOBALS)
    order, ((_, _, rights),), _, _ = channel.recvmsg(LARGEST_ORDER, _socket.CMSG_SPACE(4 * MOST_STREAMS))
    channel.close()
    words = order.decode(sys.getfilesystemencoding(), "surrogateescape").split("\0")[:-1]
    streams = memoryview(rights).cast("i")
    os.chdir(WORK)
    for number, stream in enumerate(streams):  # they arrive in rising order, from 4 on
        os.dup2(stream, number)
    os.closerange(len(streams), streams[-1] + 1)
    for number, name in enumerate(words[: len(streams) - 3], 3):
        if not name:
            continue
        if os.access(name, os.F_OK, follow_symlinks=False):
            os.unlink(name)
        os.symlink(f"/proc/{os.getpid()}/fd/{number}", name)
    sys.orig_argv = words[len(streams) - 3 :]
    sys.argv = sys.orig_argv[sys.orig_argv.index(SCRIPT) :]


def flush() -> bool:
    flushed = True
    for name in ("stderr", "stdout"):
        try:
            getattr(sys, name).flush()
        except BaseException:
            flushed = False
    return flushed


def warning_filters() -> list:
    return list(getattr(sys.modules.get("warnings"), "filters", ()))


def has_finalizers() -> bool:
    made = gc.get_objects()  # by this run, as the server's are frozen
    kinds = set(map(type, made))
    if ProxyType in kinds or CallableProxyType in kinds:
        return True
    # isinstance() leaves references whose callbacks only tidy its own caches.
    references = {kind for kind in kinds if issubclass(kind, ref)}
    if references and any(
        type(each) in references and each.__callback__ is not None and each.__callback__.__name__ != "_destroy"
        for each in made
    ):
        return True
    kinds = {kind for kind in kinds if hasattr(kind, "__del__")}
    if not kinds or not kinds <= PLAIN_FILES:
        return bool(kinds)
    return any(type(file) in kinds and not file.closed and file.writable() for file in made)


def is_all_done() -> bool:
    """Whether the interpreter's own end would only flush the standard streams."""
    try:
        return (
            # This comes first, as another thread could change the rest. The kernel also counts one that is on its way
            # in or out, which Python does not.
            stat("/proc/self/task").st_nlink == 3
            and (len(sys.modules), next(reversed(sys.modules))) == MODULES
            and sys.stderr is STREAMS[0]
            and sys.stdout is STREAMS[1]
            and "flush" not in vars(sys.stdout)
            and atexit._ncallbacks() == 0
            and warning_filters() == FILTERS
            and not has_finalizers()
        )
    except BaseException:
        return False


def end(status: object) -> None:
    """The interpreter's own end takes longer than most runs. This returns if anything could come of it."""
    is_quick = type(status) is int and 0 <= status < 256 and is_all_done()
    if flush() and is_quick:
        _exit(status)
    # What the script hung on a module of the server's must be finalized too, unless the script froze it itself.
    # get_objects() would also hold a tuple that another thread is still building, and so make that fail.
    if "gc" not in sys.modules or any(each is UNFROZEN for each in gc.get_referrers(UNFROZEN[0])):
        gc.unfreeze()


def rehearse() -> None:
    """Most of a short run goes into copying the pages that it touches, so the usual ones are touched while it waits."""
    with open(os.devnull) as file:
        file.read().split()
    flush()
    is_all_done()


def drop_our_frames(error: BaseException) -> None:
    step = error.__traceback__ = error.__traceback__.tb_next
    while step and step.tb_next:
        if step.tb_next.tb_frame.f_globals is globals():
            step.tb_next = step.tb_next.tb_next
        else:
            step = step.tb_next


if sys.implementation.name != "cpython" or sys.version_info < (3, 11) or sys.flags.safe_path:
    sys.exit("a warm start needs CPython 3.11")
sys.path[0] = FOLDER
LOADER = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", SCRIPT)
MAIN_GLOBALS = {**FIRST_GLOBALS, "__loader__": LOADER, "__file__": SCRIPT, "__cached__": None}
CODE = compile(LOADER.get_data(SCRIPT), SCRIPT, "exec", dont_inherit=True)
CHANNEL = _socket.socket(fileno=3)
import_ahead()
hide_our_frame()
let_go_of_the_first_run()
del sys.modules["gc"]  # so that it shows if the script imports it, to change what the collector knows
MODULES = (len(sys.modules), next(reversed(sys.modules)))
FILTERS = warning_filters()
SERVER_PID = os.getpid()
serve(CHANNEL)
UNFROZEN = [object()]
try:
    rehearse()
    take_order(CHANNEL)
except BaseException:
    os.kill(SERVER_PID, 9)  # a fault of ours must not pass for the script's
    raise

try:
    type(serve)(CODE, vars(sys.modules["__main__"]))()
except BaseException as error:
    end((0 if error.code is None else error.code) if type(error) is SystemExit else None)
    drop_our_frames(error)
    raise
end(0)
