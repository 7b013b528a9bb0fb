#include "checker/problem/starter_tasks.h"

#include <fmt/core.h>

namespace gavel {
namespace {

constexpr std::string_view list_statement = R"({}

## Input

The first line holds $n$, with $1 \le n \le 100\,000$.
The second line holds $n$ integers, each from $-10^9$ to $10^9$.

## Output

{}
)";

constexpr std::string_view sum_source = R"({0}#include <cstdio>

int main() {{
    int count;
    std::scanf("%d", &count);
    {1} sum = 0;
    for (int i = 0; i < count; ++i) {{
        int number;
        std::scanf("%d", &number);
        sum += number;
    }}
    std::printf("{2}\n", sum);
}}
)";

constexpr const char* largest_from_zero = R"(// The largest may be negative.
#include <cstdio>

int main() {
    int count;
    std::scanf("%d", &count);
    int largest = 0;
    int place = 1;
    for (int i = 1; i <= count; ++i) {
        int number;
        std::scanf("%d", &number);
        if (number > largest) {
            largest = number;
            place = i;
        }
    }
    std::printf("%d\n", place);
}
)";

constexpr const char* largest_solution = R"(#include <cstdio>

int main() {
    int count;
    int largest;
    std::scanf("%d %d", &count, &largest);
    int place = 1;
    for (int i = 2; i <= count; ++i) {
        int number;
        std::scanf("%d", &number);
        if (number > largest) {
            largest = number;
            place = i;
        }
    }
    std::printf("%d\n", place);
}
)";

constexpr const char* largest_checker =
    R"(# Called as: check.py INPUT ANSWER FEEDBACK_FOLDER < OUTPUT. Exit with 42 to accept, and 43 to reject.
import sys


def reject(reason: str) -> None:
    with open(sys.argv[3] + "/judgemessage.txt", "w") as message:
        message.write(reason)
    sys.exit(43)


with open(sys.argv[1]) as test:
    count, *numbers = map(int, test.read().split())
words = sys.stdin.buffer.read().split()
if len(words) != 1 or len(words[0]) > 9 or not words[0].isdigit():
    reject("expected one position")
place = int(words[0])
if not 1 <= place <= count:
    reject(f"{place} is not from 1 to {count}")
if numbers[place - 1] != max(numbers):
    reject(f"position {place} holds {numbers[place - 1]}, but the largest is {max(numbers)}")
sys.exit(42)
)";

constexpr const char* guess_statement = R"(Find a secret integer from $1$ to $n$ with at most $10$ guesses.

## Interaction

First read $n$, with $1 \le n \le 1000$. Then print one guess on each line, and flush the output.
The reply is `higher` if the secret is higher than your guess, `lower` if it is lower, or `correct`.
After `correct`, your program must end.
)";

constexpr const char* guess_solution = R"(#include <cstdio>

int main() {
    int low = 1;
    int high;
    std::scanf("%d", &high);
    for (;;) {
        int guess = (low + high) / 2;
        std::printf("%d\n", guess);
        std::fflush(stdout);
        char reply[16];
        if (std::scanf("%15s", reply) != 1 || *reply == 'c') break;
        if (*reply == 'h') {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
}
)";

constexpr const char* guess_one_by_one = R"(// Ten guesses do not go far.
#include <cstdio>

int main() {
    char reply[16];
    std::scanf("%*d");
    for (int guess = 1;; ++guess) {
        std::printf("%d\n", guess);
        std::fflush(stdout);
        if (std::scanf("%15s", reply) != 1 || *reply == 'c') break;
    }
}
)";

constexpr const char* guess_interactor =
    R"(# Called as: interact.py INPUT ANSWER FEEDBACK_FOLDER. It reads what the submission prints, and the other way round.
# Exit with 42 to accept, and 43 to reject.
import os
import sys


def reject(reason: str) -> None:
    with open(sys.argv[3] + "/judgemessage.txt", "w") as message:
        message.write(reason)
    sys.exit(43)


def say(line: str) -> None:
    try:
        os.write(1, line.encode() + b"\n")
    except BrokenPipeError:
        pass  # The submission has ended, which the next read will show.


with open(sys.argv[1]) as test:
    n, secret = map(int, test.read().split())
say(str(n))
for _ in range(10):
    word = sys.stdin.buffer.readline(20).strip()
    if not word.isdigit():
        reject("expected a guess")
    guess = int(word)
    if guess == secret:
        say("correct")
        if sys.stdin.buffer.read(100).strip():
            reject("there is output after the right guess")
        sys.exit(42)
    say("higher" if secret > guess else "lower")
reject("10 guesses were not enough")
)";

StarterTask list_task(std::string_view job, std::string_view output, const std::string& sample) {
    return {
        .statement = fmt::format(list_statement, job, output),
        .spec = "n in 1..100000\na[n] in -1e9..1e9\n",
        .steps = {"name: single, draw: spec, where: n == 1, shape: lower", "name: high, draw: spec, shape: upper",
                  "name: random, draw: spec, shape: uniform, count: 2"},
        .small_in_words = "$n \\le 100$, and each integer is from $0$ to $1000$",
        .small_rule = "n <= 100 and a >= 0 and a <= 1000",
        .small_steps = {"name: zero, draw: spec, where: n == 1, shape: lower", "name: full, draw: spec, shape: upper",
                        "name: mixed, draw: spec, shape: uniform, count: 2"},
        .others = {{"data/sample/1.in", sample}}};
}

StarterTask sum_task() {
    StarterTask task = list_task("Add up a list of integers.", "Print their sum.", "3\n1 2 3\n");
    task.solution = fmt::format(sum_source, "", "long long", "%lld");
    task.wrong = {"overflow.cpp", fmt::format(sum_source, "// The sum does not fit an int.\n", "int", "%d")};
    return task;
}

StarterTask largest_task() {
    StarterTask task =
        list_task("Find the largest integer of a list.",
                  "Print its position, counted from $1$. If it is there more than once, print any.", "4\n2 7 1 7\n");
    task.steps.insert(task.steps.end(), {"name: rising, draw: spec, where: n == 9 and a < 0, shape: sorted",
                                         "name: falling, draw: spec, where: n == 9, shape: reversed",
                                         "name: pair, draw: spec, where: n == 2 and a < 0, shape: sorted"});
    task.solution = largest_solution;
    task.wrong = {"from_zero.cpp", largest_from_zero};
    task.others.push_back({"output_validator/check.py", largest_checker});
    return task;
}

StarterTask guess_task() {
    return {
        .statement = guess_statement,
        .spec = "n in 1..1000, secret in 1..n\n",
        .steps = {"name: single, draw: spec, where: n == 1", "name: first, draw: spec, where: n == 1000, shape: lower",
                  "name: last, draw: spec, shape: upper", "name: random, draw: spec, shape: uniform, count: 8"},
        .small_in_words = "$n \\le 10$",
        .small_rule = "n <= 10",
        .small_steps = {"name: single, draw: spec, where: n == 1", "name: ten, draw: spec, shape: upper"},
        .solution = guess_solution,
        .wrong = {"one_by_one.cpp", guess_one_by_one},
        .others = {{"data/sample/1.in", "7 3\n"},
                   {"data/sample/1.interaction", "<7\n>4\n<lower\n>2\n<higher\n>3\n<correct\n"},
                   // Other judges would hand out 1.in, with its secret, if it were not for these.
                   {"data/sample/1.in.download", "7\nlower\nhigher\ncorrect\n"},
                   {"data/sample/1.ans.download", "4\n2\n3\n"},
                   {"output_validator/interact.py", guess_interactor}}};
}

}  // namespace

StarterTask starter_task(Starter::Kind kind) {
    if (kind == Starter::Kind::one_answer) return sum_task();
    return kind == Starter::Kind::checker ? largest_task() : guess_task();
}

}  // namespace gavel
