#include "checker/problem/starter.h"

#include <fmt/core.h>

#include <random>

#include "checker/problem/export/yaml_text.h"

namespace gavel {
namespace {

// What differs between the problems that `gavel new` writes.
struct StarterTask {
    std::string statement;
    std::string spec;
    Words steps;  // of the plan, each without its braces
    // With subtasks: the small one's rule in words and for the spec, and its own steps.
    std::string small_in_words;
    std::string small_rule;
    Words small_steps;
    std::string solution;
    NamedFile wrong;  // right on the small subtask
    std::vector<NamedFile> others;
};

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

constexpr std::string_view largest_source = R"({0}#include <cstdio>

int main() {{
    int count;
    {1}
    int place = 1;
    for (int i = {2}; i <= count; ++i) {{
        int number;
        std::scanf("%d", &number);
        if (number > largest) {{
            largest = number;
            place = i;
        }}
    }}
    std::printf("%d\n", place);
}}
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
    task.solution = fmt::format(largest_source, "", "int largest;\n    std::scanf(\"%d %d\", &count, &largest);", 2);
    task.wrong = {"from_zero.cpp", fmt::format(largest_source, "// The largest may be negative.\n",
                                               "std::scanf(\"%d\", &count);\n    int largest = 0;", 1)};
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

constexpr std::string_view starter_config = R"(problem_format_version: 2025-09
name: {}
uuid: {}
type: {}
limits:
  # time_limit: 2  # seconds of CPU time; without it, the limit is inferred from the accepted submissions
  memory: 256  # MiB
)";

constexpr std::string_view starter_settings = R"(version: 1
# protocol: testlib  # if your checker, interactor and validators are written with testlib.h
{}
# How `gavel gen` makes the tests.
seed: 1
plan:
  - input: data/sample/1.in  # written by hand; gen adds the answer
{}  # - {{{}name: special, generator: 'generators/mine.py {{seed}}', count: 3}}
)";

constexpr std::string_view starter_scoring = R"(
## Scoring

| Group | Points | Limits |
|---|---|---|
| 1 | 30 | {} |
| 2 | 70 | No further limits |
)";

constexpr std::string_view function_settings = R"(version: 1
function: {}
solution: submissions/accepted/solution.py  # writes the answers

# How `gavel gen` makes the tests.
seed: 1
plan:
  - {{name: sample, sample: true, draw: spec{}}}
  - {{name: drawn, draw: spec, count: 10}}
)";

constexpr std::string_view function_statement = R"(Write this function:

    {}
)";

constexpr std::string_view spec_heading =
    "# What a valid input is. Gavel checks the tests with it, and draws new ones from it.\n";

std::string starter_type(const Starter& starter) {
    if (starter.kind != Starter::Kind::interactive) return starter.subtasks ? "scoring" : "pass-fail";
    return starter.subtasks ? "[scoring, interactive]" : "interactive";
}

std::string starter_steps(const Words& steps, std::string_view group) {
    std::string text;
    for (const std::string& step : steps) text += fmt::format("  - {{{}{}}}\n", group, step);
    return text;
}

std::string settings_for(const Starter& starter, const StarterTask& task) {
    const std::string_view group = starter.subtasks ? "group: group2, " : "";
    std::string steps = starter_steps(task.steps, group);
    if (starter.subtasks)
        steps = starter_steps(task.small_steps, "group: group1, ") + steps + "  - {group: group2, include: group1}\n";
    const bool has_answers = starter.kind != Starter::Kind::interactive;
    return fmt::format(starter_settings,
                       has_answers ? "solution: submissions/accepted/solution.cpp  # writes the answers\n" : "", steps,
                       group);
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

std::vector<NamedFile> function_package(const Starter& starter, const std::string& spec,
                                        const std::string& sample_rule) {
    const std::string signature = to_string(*starter.function);
    Words names;
    for (const Parameter& parameter : starter.function->parameters) names.push_back(parameter.name);
    return {
        {"problem.yaml", fmt::format(starter_config, yaml_string(starter.title), random_uuid(), starter_type(starter))},
        {"input.spec", std::string(spec_heading) + spec},
        {"gavel.yaml", fmt::format(function_settings, yaml_string(signature),
                                   sample_rule.empty() ? "" : ", where: " + yaml_string(sample_rule))},
        {"statement/problem.en.md", fmt::format(function_statement, signature)},
        {"submissions/accepted/solution.py",
         fmt::format("def {}({}):\n    raise NotImplementedError(\"write the solution first\")\n",
                     starter.function->name, join(names, ", "))}};
}

std::vector<NamedFile> starter_package(const Starter& starter) {
    StarterTask task = starter.kind == Starter::Kind::one_answer ? sum_task()
                       : starter.kind == Starter::Kind::checker  ? largest_task()
                                                                 : guess_task();
    const std::string wrong = "wrong_answer/" + task.wrong.name;
    if (starter.subtasks) {
        // The large group gets the small one's tests anyway.
        for (const std::string& step : task.small_steps) std::erase(task.steps, step);
        task.spec += fmt::format("group group1 {{ require {} }}\n", task.small_rule);
        task.statement += fmt::format(starter_scoring, task.small_in_words);
        task.others.insert(task.others.end(), {{"data/secret/group1/test_group.yaml", "max_score: 30\n"},
                                               {"data/secret/group2/test_group.yaml", "max_score: 70\n"},
                                               {"submissions/submissions.yaml", wrong + ":\n  score: 30\n"}});
    }
    std::vector<NamedFile> files{
        {"problem.yaml", fmt::format(starter_config, yaml_string(starter.title), random_uuid(), starter_type(starter))},
        {"input.spec", std::string(spec_heading) + task.spec},
        {"gavel.yaml", settings_for(starter, task)},
        {"statement/problem.en.md", task.statement}};
    files.insert(files.end(), task.others.begin(), task.others.end());
    files.push_back({"submissions/accepted/solution.cpp", task.solution});
    files.push_back({"submissions/" + wrong, task.wrong.content});
    return files;
}

}  // namespace gavel
