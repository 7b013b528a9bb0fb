import re
import sys
from pathlib import Path

n = int(Path(sys.argv[1]).read_text())
found = re.fullmatch(rb"\s*([1-9][0-9]{0,8})\s+([1-9][0-9]{0,8})\s*", sys.stdin.buffer.read())
if found and int(found[1]) + int(found[2]) == n:
    sys.exit(42)
Path(sys.argv[3], "judgemessage.txt").write_text(f"the sum is not {n}" if found else "expected two numbers")
sys.exit(43)
