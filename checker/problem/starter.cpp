#include "checker/problem/starter.h"

#include <fmt/core.h>

#include <random>

#include "checker/problem/export/yaml_text.h"

namespace gavel {
namespace {

constexpr std::string_view starter_config = R"(problem_format_version: 2025-09
name: {}
uuid: {}
type: pass-fail  # or scoring, interactive, multi-pass
limits:
  time_limit: 1  # seconds of CPU time
  memory: 256  # MiB
)";

constexpr const char* starter_settings = R"(# How `gavel gen` makes more tests, and `gavel stress` finds failing ones.
version: 1
seed: 1
solution: submissions/accepted/solution.cpp
plan:
  - name: high
    generator: generators/random_list.py {seed} 3 1000000000 1000000000
  - name: low
    generator: generators/random_list.py {seed} 3 -1000000000 -1000000000
  # Add steps such as this one, then run `gavel gen`.
  # - name: large
  #   generator: generators/random_list.py {seed} 100000 -1000000000 1000000000
  #   count: 5
stress:
  - generators/random_list.py {seed} 5 -1000000000 1000000000
)";

constexpr const char* starter_statement = R"(Add up a list of integers.

## Input

The first line holds $n$, with $1 \le n \le 100\,000$.
The second line holds $n$ integers, each from $-10^9$ to $10^9$.

## Output

Print their sum.
)";

constexpr const char* starter_validator = R"py("""Exits with 42 if the input on stdin is valid."""
import re
import sys


def integer(token: bytes, least: int, most: int) -> int:
    if not re.fullmatch(rb"0|-?[1-9][0-9]{0,17}", token) or not least <= int(token) <= most:
        sys.exit(f"{token[:20]!r} is not an integer from {least} to {most}")
    return int(token)


lines = sys.stdin.buffer.read().split(b"\n")
if len(lines) != 3 or lines[2]:
    sys.exit("expected two lines, each ending in a newline")
count = integer(lines[0], 1, 100_000)
numbers = [integer(token, -(10**9), 10**9) for token in lines[1].split(b" ")]
if len(numbers) != count:
    sys.exit(f"expected {count} numbers, found {len(numbers)}")
sys.exit(42)
)py";

constexpr const char* starter_generator = R"py("""Usage: random_list.py SEED COUNT LEAST MOST"""
import random
import sys

seed, count, least, most = map(int, sys.argv[1:])
random.seed(seed)
print(count)
print(*(random.randint(least, most) for _ in range(count)))
)py";

std::string starter_solution(std::string_view comment, std::string_view type, std::string_view format) {
    return fmt::format(R"({0}#include <cstdio>

int main() {{
    int count = 0;
    if (std::scanf("%d", &count) != 1) return 1;
    {1} sum = 0;
    for ({1} number = 0; count-- > 0 && std::scanf("{2}", &number) == 1;) sum += number;
    std::printf("{2}\n", sum);
}}
)",
                       comment, type, format);
}

std::string random_uuid() {
    std::random_device source;
    return uuid_from(fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source()));
}

}  // namespace

std::string uuid_from(std::string hex) {
    hex[12] = '4';
    hex[16] = 'a';
    return fmt::format("{}-{}-{}-{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 4), hex.substr(16, 4),
                       hex.substr(20, 12));
}

std::vector<NamedFile> starter_package(const std::string& title) {
    return {
        {"problem.yaml", fmt::format(starter_config, yaml_string(title), random_uuid())},
        {"gavel.yaml", starter_settings},
        {"statement/problem.en.md", starter_statement},
        {"data/sample/1.in", "3\n1 2 3\n"},
        {"data/sample/1.ans", "6\n"},
        {"data/secret/negative.in", "2\n-7 2\n"},
        {"data/secret/negative.ans", "-5\n"},
        {"data/secret/01-high.in", "3\n1000000000 1000000000 1000000000\n"},
        {"data/secret/01-high.ans", "3000000000\n"},
        {"data/secret/02-low.in", "3\n-1000000000 -1000000000 -1000000000\n"},
        {"data/secret/02-low.ans", "-3000000000\n"},
        {"data/invalid_input/too-few.in", "3\n1 2\n"},
        {"input_validators/validate.py", starter_validator},
        {"generators/random_list.py", starter_generator},
        {"submissions/accepted/solution.cpp", starter_solution("", "long long", "%lld")},
        {"submissions/wrong_answer/overflow.cpp", starter_solution("// The sum does not fit an int.\n", "int", "%d")}};
}

}  // namespace gavel
