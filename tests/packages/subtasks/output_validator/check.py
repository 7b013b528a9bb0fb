import sys
from pathlib import Path

answer = int(Path(sys.argv[2]).read_text())
reply = sys.stdin.buffer.read().strip()
if "halves" in sys.argv[4:] and reply == b"%d" % (answer + 1):
    Path(sys.argv[3], "score_multiplier.txt").write_text("0.5\n")
    sys.exit(42)
sys.exit(42 if reply == b"%d" % answer else 43)
