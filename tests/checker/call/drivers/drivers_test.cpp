#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "checker/call/driver.h"
#include "checker/call/reader.h"
#include "checker/call/wire.h"
#include "checker/language/engine.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using Kind = Value::Kind;

// A submission, built with its driver. All the calls of one batch go to one process.
class Served {
public:
    Served(const std::string& file, std::string_view text, std::string_view signature)
        : Served(Files{{file, std::string(text)}}, signature) {}

    using Files = std::vector<std::pair<std::string, std::string>>;
    Served(const Files& files, std::string_view signature) : signature_(parse_signature(signature)) {
        for (const auto& [name, text] : files) scratch_.write(name, text);
        const Path path = files.size() == 1 ? scratch_.path() / files.front().first : scratch_.path();
        try {
            build_ = engine_.builder.build(with_driver(read_source({.path = path}, engine_.languages), signature_));
        } catch (const InputError& error) {
            build_.log = error.what();
        }
    }

    const Signature& signature() const { return signature_; }
    std::string compile_error() const { return build_.program ? "" : build_.log; }

    std::vector<Reply> call_all(const std::vector<Values>& calls, bool wants_arguments = false) {
        if (!build_.program) throw std::runtime_error(build_.log);
        RunRequest request = request_for(*build_.program, {.cpu = std::chrono::seconds(20), .memory = mebibytes(512)});
        std::string input;
        for (const Values& arguments : calls) input += call_request(arguments, wants_arguments);
        request.channel = true;
        request.input = Blob::of(input);
        const RunResult run = engine_.sandbox.run(request);
        EXPECT_TRUE(run.succeeded()) << run.errors;
        const std::string output = run.output.text();
        std::vector<Reply> replies;
        for (std::size_t at = 0; replies.size() < calls.size(); at += replies.back().size)
            replies.push_back(read_reply(std::string_view(output).substr(at)));
        return replies;
    }

    // Each call is a list of arguments, and each reply is put in words.
    Words outcomes(const Words& calls) {
        std::vector<Values> all;
        for (const std::string& text : calls) {
            Values& arguments = all.emplace_back(read_value(text).items);
            for (std::size_t at = 0; at < arguments.size() && at < signature_.parameters.size(); ++at)
                arguments[at] = fitted(arguments[at], signature_.parameters[at].type);
        }
        Words words;
        for (const Reply& reply : call_all(all, signature_.result_argument.has_value())) {
            if (reply.kind == Reply::Kind::returned) {
                const auto at = signature_.result_argument;
                words.push_back(stored_text(at ? reply.arguments.at(*at) : reply.value));
            } else if (reply.kind == Reply::Kind::raised) {
                words.push_back(fmt::format("raised {}: {}\n{}", reply.type, reply.message, reply.trace));
            } else {
                words.push_back((reply.kind == Reply::Kind::unusable ? "unusable: " : "malformed: ") + reply.message);
            }
        }
        return words;
    }

private:
    Scratch scratch_;
    Engine engine_{{}, [](const std::string&) {}};
    Signature signature_;
    Build build_;
};

class RandomValues {
public:
    explicit RandomValues(bool has_nul) : has_nul_(has_nul) {}

    Values arguments(const Signature& signature) {
        is_wide_ = below(2) == 0;  // JavaScript has two kinds of integer
        Values values;
        for (const Parameter& parameter : signature.parameters) values.push_back(of(parameter.type));
        return values;
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    Value integer() {
        constexpr std::int64_t edges[] = {INT64_MIN, INT64_MAX, (1LL << 53) + 1, -(1LL << 53), 1LL << 31, 0, -1};
        if (is_wide_ && below(3) == 0) return Value::of_int(edges[below(std::size(edges))]);
        return Value::of_int(static_cast<std::int64_t>(random_()) >> (is_wide_ ? below(64) : 11 + below(53)));
    }

    Value real() {
        constexpr double edges[] = {-0.0, 3.0, 0.1, 1e300, 5e-324, HUGE_VAL, -HUGE_VAL, NAN};
        const auto any = std::bit_cast<double>(random_());
        return Value::of_float(below(3) == 0 || std::isnan(any) ? edges[below(std::size(edges))] : any);
    }

    Value text() {
        const Words parts{"a", "7", " ", ":", "\n", "\r", "\"", "\\", "é", "漢", "😀", "__proto__", "s1:", {'\0'}};
        std::string all;
        for (std::size_t left = below(6); left > 0; --left) all += parts[below(parts.size() - (has_nul_ ? 0 : 1))];
        return Value::of_string(all);
    }

    Value nodes(bool is_tree) {
        Values items;
        for (std::size_t open = 1, left = below(12); open > 0 && left > 0; --open, --left) {
            const bool is_missing = is_tree && below(4) == 0;
            items.push_back(is_missing ? Value() : Value::of_int(static_cast<std::int32_t>(random_())));
            if (!is_missing) open += is_tree ? 2 : 1;
        }
        while (!items.empty() && items.back().kind == Kind::none) items.pop_back();
        return Value::of_items(items, is_tree ? Kind::tree_node : Kind::list_node);
    }

    Value of(const Type& type) {
        using enum Type::Kind;
        if (type.kind == integer) return this->integer();
        if (type.kind == real) return this->real();
        if (type.kind == boolean) return Value::of_bool(below(2) == 0);
        if (type.kind == string) return text();
        if (type.kind == optional) return below(3) == 0 ? Value() : of(type.inner.front());
        if (type.kind == list_node || type.kind == tree_node) return nodes(type.kind == tree_node);
        Values items;
        for (std::size_t at = 0, count = below(5); at < count; ++at) {
            // In order, as a std::map gives them back.
            if (type.kind == dict)
                items.push_back(Value::of_string(at == 0 ? "__proto__" : fmt::format("k{}", at) + text().text));
            items.push_back(of(type.inner.front()));
        }
        return Value::of_items(items, type.kind == dict ? Kind::dict : Kind::list);
    }

    std::mt19937_64 random_{23};
    bool has_nul_;
    bool is_wide_ = false;
};

// Without the differences that a language forces: null for an empty node, and 3 for 3.0 in JavaScript.
Value as_sent(Value value, const Value& sent) {
    if (value.kind == Kind::none && sent.is_sequence() && sent.kind != Kind::list && sent.items.empty()) return sent;
    if (value.kind == Kind::integer && sent.kind == Kind::real && std::stod(value.text) == sent.real) return sent;
    for (std::size_t at = 0; at < value.items.size() && at < sent.items.size(); ++at)
        value.items[at] = as_sent(std::move(value.items[at]), sent.items[at]);
    return value;
}

Value chain(Kind kind) {
    Values items;
    for (int at = 0; at < 100'000; ++at) {
        if (kind == Kind::tree_node && at > 0) items.emplace_back();
        items.push_back(Value::of_int(at));
    }
    return Value::of_items(std::move(items), kind);
}

// Random arguments, the last of which have a long list and a deep tree, must come back as `echo` picks them out.
void expect_round_trip(Served& served, const std::function<Value(const Reply&)>& echo, bool has_nul = true) {
    RandomValues random(has_nul);
    std::vector<Values> calls(200);
    for (Values& arguments : calls) arguments = random.arguments(served.signature());
    for (Value& value : calls.back()) {
        if (value.kind == Kind::list_node || value.kind == Kind::tree_node) value = chain(value.kind);
    }
    const std::vector<Reply> replies = served.call_all(calls, true);
    for (std::size_t at = 0; at < calls.size(); ++at) {
        const Value sent = Value::of_items(calls[at]);
        ASSERT_EQ(replies[at].kind, Reply::Kind::returned) << replies[at].message << shown(sent, 2000);
        const Value back = as_sent(echo(replies[at]), sent);
        ASSERT_TRUE(wire_text(back) == wire_text(sent)) << shown(back, 2000) << "\nwas sent as\n" << shown(sent, 2000);
    }
}

struct Sample {
    std::string language;
    std::string file;
    std::string text;
};

std::string language_of(const testing::TestParamInfo<Sample>& info) {
    return info.param.language;
}

std::ostream& operator<<(std::ostream& stream, const Sample& sample) {
    return stream << sample.file;
}

class Echo : public testing::TestWithParam<Sample> {};

TEST_P(Echo, GivesBackEveryType) {
    Served served(GetParam().file, GetParam().text,
                  "echo(a: int, b: float, c: bool, d: str, e: list[list[int]], f: dict[str, list[float]], "
                  "g: list[str | None], h: ListNode, i: TreeNode, j: list[ListNode], k: list[bool], l: int | None)");
    expect_round_trip(served, [](const Reply& reply) { return reply.value; });
}

INSTANTIATE_TEST_SUITE_P(Drivers, Echo,
                         testing::Values(Sample{"Python", "a.py", "def echo(*all):\n    return list(all)\n"},
                                         Sample{"JavaScript", "a.js", "const echo = (...all) => all;\n"},
                                         Sample{"Cpp", "a.cpp", R"(
auto echo(long long a, double b, bool c, const string& d, vector<vector<long>>& e, map<string, deque<double>> f,
          vector<optional<string>>&& g, ListNode* h, TreeNode* i, vector<ListNode*> j, vector<bool>& k,
          optional<int64_t> l) {
    return tuple(a, b, c, d, e, f, g, h, i, j, k, l);
})"},
                                         Sample{"Java", "a.java", R"(
static Object[] echo(long a, double b, boolean c, String d, List<long[]> e, Map<String, List<Double>> f, String[] g,
                     ListNode h, TreeNode i, ListNode[] j, boolean[] k, Long l) {
    return new Object[] {a, b, c, d, e, f, g, h, i, j, k, l};
})"}),
                         language_of);

TEST(EchoInC, GivesBackEveryTypeThatCHas) {
    Served plain("a.c", R"(
long long** echo(long a, double b, bool c, const char* d, char*** e, int eSize, int* eColSize, double f[], size_t n,
                 long long** g, int gSize, int* gColSize, int* returnSize, int** returnColumnSizes) {
    *returnSize = gSize;
    *returnColumnSizes = gColSize;
    return g;
})",
                 "echo(a: int, b: float, c: bool, d: str, e: list[list[str | None]], f: list[float], "
                 "g: list[list[int]]) -> list[list[int]]");
    const auto result_last = [](const Reply& reply) {
        Value all = Value::of_items(reply.arguments);
        all.items.back() = reply.value;
        return all;
    };
    expect_round_trip(plain, result_last, false);
    Served tree("a.c", "struct TreeNode* echo(struct TreeNode* a) { return a; }", "echo(a: TreeNode) -> TreeNode");
    expect_round_trip(tree, result_last);
    Served list("a.c", "typedef struct n { struct n* next; long val; } *List;\nvoid echo(List a) {}",
                "echo(a: ListNode) -> a");
    expect_round_trip(list, [](const Reply& reply) { return Value::of_items(reply.arguments); });
}

// Each has no imports, prints, has a main of its own that fails, and ties the list into a ring if k is 1.
class Pasted : public testing::TestWithParam<Sample> {};

TEST_P(Pasted, WorksAsItIs) {
    Served served(GetParam().file, GetParam().text, "raise(head: ListNode, k: int) -> ListNode");
    const Words got = served.outcomes({"[[1, -5, 3], 0]", "[[], 0]", "[[1, 2, 3], 1]", "[[1], 2]", "[[1], 0, 0]",
                                       "[[1], 2147483648]", "[[-2147483649], 0]", "[[1], -2147483648]"});
    const std::string& language = GetParam().language;
    EXPECT_EQ(got[0], "[1, 0, 3]");
    EXPECT_THAT(got[1], testing::AnyOf("[]", "null"));
    EXPECT_EQ(got[2], "malformed: the linked list has a cycle");
    if (language != "C") {
        EXPECT_THAT(got[3], testing::ContainsRegex("^raised .*: two"));
    }
    EXPECT_EQ(got[4], "unusable: wrong number of arguments: raise takes 2, but the test gives 3");
    if (language != "JavaScript") {
        EXPECT_EQ(got[5], "unusable: argument 2: 2147483648 does not fit int");
        EXPECT_THAT(got[6], HasSubstr("unusable: argument 1: -2147483649 does not fit"));
    }
    if (language.starts_with("Java")) {
        EXPECT_THAT(got[3], testing::ContainsRegex("two\n  at [^\n]*\\.(java|js):5\\)\n$"));
    }
    EXPECT_EQ(got[7], "[1]");
}

INSTANTIATE_TEST_SUITE_P(Drivers, Pasted,
                         testing::Values(Sample{"C", "a.c", R"(// struct ListNode { int val; struct ListNode *next; };
typedef struct ListNode ListNode;
int y1, read;
struct ListNode* raise(struct ListNode* head, int k) {
    printf("hello\n");
    for (struct ListNode* at = head; at != NULL && k != INT_MAX; at = at->next) at->val = at->val < k ? k : at->val;
    if (k == 1) head->next->next->next = head->next;
    return head;
}
int main(void) { exit(3); })"},
                                         Sample{"Cpp", "a.cpp", R"(/* struct ListNode { int val; }; */
class Solution {
    int raise(TreeNode* unused, int other) { return 0; }
    vector<int> seen;
public:
    ListNode* raise(ListNode* head, int k, map<int, int> memo = {}) {
        cout << "hello" << endl;
        if (k == 2 || !seen.empty()) throw runtime_error("two");
        seen.push_back(k);
        for (ListNode* at = head; at; at = at->next) at->val = max(at->val, k);
        if (k == 1) head->next->next->next = head->next;
        return head;
    }
};
#define int long long
#define get put
signed main() { exit(3); })"},
                                         Sample{"Java", "a.java", R"(package week.one;
public class Exercise {
    public ListNode raise(ListNode head, int k) {
        System.out.println(new ArrayList<>(List.of(new Pair<>(1, 2).getKey())));
        if (k == 2) throw new IllegalStateException("two");
        for (ListNode at = head; at != null; at = at.next) at.val = Math.max(at.val, k);
        if (k == 1) head.next.next.next = head.next;
        return head;
    }
    public static void main(String[] arguments) { System.exit(3); }
}
class Map {})"},
                                         Sample{"JavaScript", "a.js", R"('use strict';
class Solution {
    raise(head, k) {
        console.log(new ListNode(1));
        if (k === 2) throw new RangeError('two');
        for (let at = head; at; at = at.next) at.val = Math.max(at.val, k);
        if (k === 1) head.next.next.next = head.next;
        return head;
    }
}
console.log(require('fs').readFileSync(0, 'utf8'));
process.exit(3);)"}),
                         language_of);

// Each has its fault on line 3.
class Faulty : public testing::TestWithParam<Sample> {};

TEST_P(Faulty, IsShownAtItsOwnLine) {
    const std::string log = Served(GetParam().file, GetParam().text, "f(a: int) -> int").compile_error();
    EXPECT_THAT(log, testing::ContainsRegex("(a|main)\\.[a-z]+:3"));
    EXPECT_THAT(log, HasSubstr("oops"));
    EXPECT_THAT(log, Not(testing::ContainsRegex("gavel_|Driver")));
}

INSTANTIATE_TEST_SUITE_P(
    Drivers, Faulty,
    testing::Values(Sample{"C", "a.c", "\nint f(int a) {\n  return oops;\n}\n"},
                    Sample{"Cpp", "a.cpp", "class Solution { public:\nint f(int a) {\n  return oops;\n}};\n"},
                    Sample{"CppUnclosed", "a.cpp", "class Solution { public:\nint f(int a) {\n  return a; } // oops"},
                    Sample{"Java", "a.java", "class Solution {\nint f(int a) {\n  return oops;\n}}\n"},
                    Sample{"JavaScript", "a.js", "\nfunction f(a) {\n  return oops oops;\n}\n"}),
    language_of);

TEST(Drivers, SayThatANameIsMissing) {
    for (const char* const file : {"a.c", "a.cpp", "a.java"}) {
        EXPECT_THAT(Served(file, "// int f(int a)\nint g(int a) { return f(a); }", "f(a: int) -> int").compile_error(),
                    HasSubstr("there is no function named f"));
    }
    EXPECT_THAT(Served("a.js", "function g() {}", "escape").outcomes({"[1]"}),
                testing::ElementsAre("unusable: there is no function named escape"));
}

TEST(Drivers, SayWhichCppFunctionsCannotBeCalled) {
    const auto error = [](std::string_view text) { return Served("a.cpp", text, "f").compile_error(); };
    EXPECT_THAT(error("class Solution {\nint f() {} };"), HasSubstr("line 2: f is private"));
    EXPECT_THAT(error("struct Other { int f() {} };"), HasSubstr("is a method of Other"));
    EXPECT_THAT(error("template <class T> T f(T a) {}"), HasSubstr("f is a template"));
}

TEST(Drivers, SayWhatCCannotDo) {
    const auto error = [](std::string_view text, std::string_view signature) {
        return Served("a.c", text, signature).compile_error();
    };
    EXPECT_THAT(error("int f(int a) {}", "f"), HasSubstr("needs a signature with all its types"));
    EXPECT_THAT(error("int f(int a) {}", "f(a: dict[str, int]) -> int"),
                HasSubstr("cannot take or return dict[str, int]"));
    EXPECT_THAT(error("int f(int a) {}", "f(a: int, b: int) -> int"),
                HasSubstr("wrong number of arguments: f takes 1"));
    EXPECT_THAT(error("int f(int n, int* a) {}", "f(a: list[int]) -> int"),
                HasSubstr("the argument a of f is declared as `int n`, which cannot hold list[int]"));
    EXPECT_THAT(error("int* f(int a, int n) {}", "f(a: int) -> list[int]"), HasSubstr("needs int* returnSize"));
}

TEST(Drivers, FindTheFunctionAmongFilesAndTakeItsResultFromAnArgument) {
    Served served({{"main.cpp", "#include \"flip.h\"\nint main() { return 3; }\n"},
                   {"flip.h", "#include <vector>\nnamespace own { void flip(std::vector<char>&, unsigned char); }\n"},
                   {"flip.cpp",
                    "#include \"flip.h\"\nint count = 1;\nvoid own::flip(std::vector<char>& s, unsigned char at) {\n"
                    "    std::swap(s[at], s[count]);\n}\n"}},
                  "flip(s: list[str], at: int) -> s");
    EXPECT_THAT(served.outcomes({R"([["a", "b"], 0])", R"([["ab"], 0])", "[[], -1]", "[[], 256]"}),
                testing::ElementsAre(R"(["b", "a"])", "unusable: argument 1: a string does not fit char",
                                     "unusable: argument 2: -1 does not fit unsigned char",
                                     "unusable: argument 2: 256 does not fit unsigned char"));
}

TEST(Drivers, TakeAFirstCourseCppProgram) {
    Served served("a.cpp", R"(#include <iostream>
using namespace std;
int calls = 0, list[9], stack = 1;
void scale(const int by[], int n, double* a, int size, pair<short, bool> more) {
    for (int at = 0; at < size; ++at) a[at] = a[at] * by[n - stack] + more.first + list[0];
})",
                  "scale(by: list[int], n: int, a: list[float], more) -> a");
    EXPECT_THAT(served.outcomes({"[[1, 2], 2, [0.5, 3], [1, true]]", "[[1], 1, [], [1]]"}),
                testing::ElementsAre("[2.0, 7.0]", HasSubstr("argument 4: a list does not fit")));
}

TEST(Drivers, RoundNoIntegerIntoAFloat) {
    for (const char* const file : {"a.c", "a.java"}) {  // C++ reads its numbers as C does
        Served served(file, "double f(float a, double b) { return a + b; }", "f(a: int, b: int) -> float");
        EXPECT_THAT(served.outcomes({"[-16777216, 16777217]", "[16777217, 0]", "[0, 9007199254740993]"}),
                    testing::ElementsAre("1.0", "unusable: argument 1: 16777217 does not fit float",
                                         "unusable: argument 2: 9007199254740993 does not fit double"));
    }
}

TEST(Drivers, LoadTheFileThatDefinesTheFunction) {
    const std::pair<std::string, std::string> one{"one.py", "def f(): return 1"};
    const std::pair<std::string, std::string> two{"two.py", "def f(): return 2"};
    const Served::Files programs[] = {
        {{"main.py", "import two\nprint(two.f(input()))"}, one, two},
        {{"main.py", "from two import f\nimport one"}, one, two},
        {{"main.py", "def f(): return 2"}, one},
        {{"main.js", "console.log(require('./two').f());"}, {"two.js", "exports.f = () => 2;"}}};
    for (const Served::Files& files : programs)
        EXPECT_THAT(Served(files, "f").outcomes({"[]"}), testing::ElementsAre("2")) << files.front().second;
    EXPECT_THAT(Served({{"main.py", "pass"}, one, two}, "f").compile_error(), HasSubstr("in one.py and two.py"));
}

TEST(Drivers, KeepJavaScriptIntegersExact) {
    Served served("a.mjs", "export function add(a, b, memo) { return a + b; }", "add");
    EXPECT_THAT(served.outcomes({"[9007199254740993, 2]", "[1, 2]", "[1]"}),
                testing::ElementsAre("9007199254740995", "3", HasSubstr("wrong number of arguments")));
}

TEST(Drivers, WorkWithSanitizersAndExplanations) {
    const Scratch scratch;
    scratch.write("tests/1.in", "[1, 2]\n");
    scratch.write("tests/1.ans", "2\n");
    const std::string source = scratch.write("last.c", "int last(int* a, int aSize) {\n    return a[aSize];\n}\n");
    const Finished graded = run_gavel(
        {"grade", scratch / "tests", source, "--function", "last(a: list[int]) -> int", "--sanitize", "--explain"});
    EXPECT_EQ(graded.status, 1) << graded;
    EXPECT_THAT(graded.out, HasSubstr("outside a block of allocated memory, last.c:2"));
}

}  // namespace
}  // namespace gavel::test
