import re
import sys
from pathlib import Path

feedback = Path(sys.argv[3])
reply = sys.stdin.buffer.read().strip()
if (feedback / "first-pass-done").exists():
    sys.exit(42 if reply == Path(sys.argv[2]).read_bytes().strip() else 43)
if not re.fullmatch(rb"[a-j]+", reply):
    sys.exit(43)
(feedback / "first-pass-done").touch()
(feedback / "nextpass.in").write_bytes(reply + b"\n")
sys.exit(42)
