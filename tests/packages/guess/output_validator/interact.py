import sys
from pathlib import Path


def reject(reason):
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    line = sys.stdin.buffer.readline(20).strip()
    if not line.isdigit():
        reject("expected a guess")
    print("correct" if int(line) == secret else "lower" if int(line) > secret else "higher", flush=True)
    if int(line) == secret:
        sys.exit(42)
reject("too many guesses")
