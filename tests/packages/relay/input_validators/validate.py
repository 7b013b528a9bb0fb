import re
import sys

text = sys.stdin.buffer.read()
most = int(1000)
if not re.fullmatch(rb"[1-9][0-9]*\n", text) or int(text) > most:
    sys.exit(f"expected one integer from 1 to {most}")
sys.exit(42)
