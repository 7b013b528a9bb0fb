#include "checker/support/error.h"
#include "testgen/checktestdata/checktestdata.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

std::string rejection(const std::string& script, std::string_view input, const ctd::RunLimits& limits = {}) {
    return ctd::check_input(*ctd::parse_script(script, "v.ctd"), input, limits).value_or("");
}

std::string copies(std::string_view text, std::size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

TEST(Checktestdata, TellsValidInputsFromInvalidOnes) {
    struct Row {
        std::string script;
        Words valid, invalid;
    };
    const std::vector<Row> rows{
        {"", {""}, {"\n"}},
        {"INT(-5,5) NEWLINE",
         {"0\n", "-5\n", "5\n"},
         {"", "6\n", "-6\n", "-0\n", "+1\n", "01\n", "-\n", "1", "1 \n", "1\r\n", "1\n\n", "1.0\n"}},
        {"INT(2^63-1, 2^63)",
         {"9223372036854775807", "9223372036854775808"},
         {"9223372036854775806", "9223372036854775809"}},
        {"INT(0,10^30)", {"1" + copies("0", 30)}, {"1" + copies("0", 29) + "1", copies("9", 1'000'001)}},
        {"FLOAT(0.1,0.3)",
         {"0.1", "0.3", "3e-1", "0.01E+1"},
         {".2", "0.", "00.2", "2e-01", "2e", "0.3" + copies("0", 90) + "1", "1e99999999999"}},
        {"FLOAT(0,99,x,FIXED)", {"12", "1.5", "-0"}, {"1e1"}},
        {"FLOAT(0,99,x,SCIENTIFIC)", {"1e1", "0e99999999999"}, {"10"}},
        {"FLOATP(0,99,1,2)", {"1.0", "12.25", "1.5e1"}, {"1", "1.000", "0.5e1", "15.0e0"}},
        {R"(STRING("a\tb\101\"\\\q# c"))", {"a\tbA\"\\\\q# c"}, {"a\tbA"}},
        {"INT(0,9,n) REP(n,SPACE) STRING(\"x\") END", {"0", "2x x"}, {"2xx", "2x x ", "1"}},
        {"REPI(i,3) INT(i,i) SPACE END INT(i,i)", {"0 1 2 3"}, {"0 1 2 2"}},
        {"WHILEI(i,!ISEOF,NEWLINE) INT(1,9) END ASSERT(i<3)", {"", "1\n2"}, {"1\n", "1\n2\n3"}},
        {"SET(c=\"-+\") IF(MATCH(c)) REGEX(\".\") ELSE INT(0,9) END", {"+", "7"}, {"c", ""}},
        {"REPI(i,2) INT(0,9,x[i]) SPACE INT(0,9,y[i]) SPACE END ASSERT(UNIQUE(x,y))", {"1 1 1 2 "}, {"1 2 1 2 "}},
        {"REPI(i,2) FLOAT(0,9,x[i]) SPACE END ASSERT(!UNIQUE(x))", {"1 1.0 "}, {"1 1.1 "}},
        {"SET(a[0]=1, a[1]=2) ASSERT(INARRAY(1,a)) SET(a[0]=3) INT(0,9,x) ASSERT(INARRAY(x,a))", {"2", "3"}, {"1"}},
        {"SET(a[1,23]=1, a[12,3]=2) INT(a[1,23],a[1,23])", {"1"}, {"2"}},
        {"INT(0,1,k) SET(a=1) IF(k==1) UNSET(a) END ASSERT(a==1)", {"0"}, {"1"}},
        {"REGEX(\"[a-z]+\",s) ASSERT(STRLEN(s)==2 && s<\"b\")", {"az"}, {"a", "ba"}},
        {"REGEX(\"a|ab|abc\")", {"a", "abc"}, {"", "b"}},
        {"REGEX(\"[0-9]*([0-9]:[0-9]+)?\") NEWLINE", {"12\n"}, {"12:30\n"}},
        {"REGEX(\"a*(ab|c)?\")", {"aab"}, {"ba"}},
        {"INT(−9,\u00a02·10¹) STRING(\"\\\"−\")", {"-9\"−", "20\"−"}, {"21\"−", "1\"-"}},
        {"REGEX(\"a*\") STRING(\"a\")", {}, {"aa"}},
        {R"(REGEX("[]\\[:digit:]-]+\.$"))", {"]\\7-."}, {"a.", "7x"}},
        {"REGEX(\"x.[^a]\")", {"x\n\xff"}, {"x\na"}},
        {"REGEX(\"[ab]{2,100000}\")", {"ab", copies("a", 100'000)}, {"a", copies("a", 100'001)}},
        {"REGEX(\"c(ab){1001,3500}\")",
         {"c" + copies("ab", 1001), "c" + copies("ab", 2001), "c" + copies("ab", 3500)},
         {"c" + copies("ab", 1000), "c" + copies("ab", 3501)}},
        {"REGEX(\"(a{40}b){40}\")", {copies(copies("a", 40) + "b", 40)}, {copies(copies("a", 40) + "b", 39)}},
        {"REGEX(\"(ab|a)*\")", {copies("aab", 300'000)}, {}},
        {"REGEX(\"(a*)*b\")", {"b"}, {copies("a", 100'000)}},
    };
    for (const Row& row : rows) {
        for (const std::string& input : row.valid) EXPECT_EQ(rejection(row.script, input), "") << row.script;
        for (const std::string& input : row.invalid)
            EXPECT_NE(rejection(row.script, input), "") << row.script << " on " << in_quotes(input);
    }
}

TEST(Checktestdata, CalculatesAsTheLanguageDoes) {
    for (const std::string test :
         {"1+2*3 == 7", "-7/2 == -3", "-7%2 == -1", "7/-2 == -3", "7/2. == 3.5", "0.1+0.2 == 0.3", "-2^2 == -4",
          "2^3^2 == 64", "0.5^2 == 25e-2", "(-2^63)/-1 == 2^63", "2^64-2^64 == 0", "10^40%7 == 4",
          "!(1==1 || 1==1 && 1==2)", "!1==1 && 1==2", "1==1 || unset==1", "(1+1) < 3"}) {
        EXPECT_EQ(rejection("ASSERT(" + test + ")", ""), "");
        EXPECT_THAT(rejection("ASSERT(!(" + test + "))", ""), HasSubstr("the assertion fails"));
    }
}

TEST(Checktestdata, NamesThePlaceTheValueAndTheRule) {
    const std::string script =
        "INT(1,9,n) NEWLINE\nREPI(i,n,SPACE) INT(1,n,a[i]) END NEWLINE\nASSERT(UNIQUE(a))\nASSERT(6/(a[0]-1) < n)";
    EXPECT_EQ(rejection(script, "2\n1 3\n"), "line 2, column 3: 3 is not in 1..2 (v.ctd:2: INT(1,n,a[i]))");
    EXPECT_EQ(rejection(script, "2\n1\n"), "line 2, column 2: expected a space, but the line ends (v.ctd:2: SPACE)");
    EXPECT_EQ(rejection(script, "2\n2 2\n"),
              "line 2, column 3: the assertion fails, with a[0] = a[1] = 2 (v.ctd:3: ASSERT(UNIQUE(a)))");
    EXPECT_THAT(rejection(script, "2\n2 1\n"), HasSubstr("with a[0] = 2, n = 2 (v.ctd:4"));
    EXPECT_THAT(rejection(script, "2\n1 2\n"), HasSubstr("divides by zero (v.ctd:4"));
    EXPECT_THAT(rejection(script, "\x1b[2J"), Not(HasSubstr("\x1b")));
}

TEST(Checktestdata, RefusesABadScriptAtItsPlace) {
    const std::vector<std::pair<std::string, std::string>> rows{
        {"SPACE\n  NEWLIN", "v.ctd:2:3: \"NEWLIN\" is not a command; did you mean NEWLINE"},
        {"REP(2) SPACE", "1:1: this REP has no END"},
        {"SPACE END", "1:7: this END belongs to no block"},
        {"REP(2) ELSE END", "expected \"END\""},
        {"REP(2,REP(2)) END", "a separator cannot be a block"},
        {"INT(1,2", "the script ends"},
        {"INT(1,010)", "octal"},
        {"INT(1,∞)", "\"∞\""},
        {"ASSERT(1)", "expected a comparison"},
        {"ASSERT(1<2<3)", "a test stands where a value is needed"},
        {"STRING(\"a", "never closed"},
        {"STRING(\"a\\", "never closed"},
        {"REGEX(\"(a\")", "never closed"},
        {"REGEX(\"\\d\")", "POSIX does not define"},
        {"REGEX(\"[[:word2:]]\")", "unknown class"},
        {"REGEX(\"((ab){9999}){9999999}\")", "too large"},
        {"REGEX(\"" + copies("(", 5000) + "\")", "nested 64 deep"},
        {"SET(a=" + copies("(", 5000), "nested 64 deep"},
        {"SET(a=" + copies("-", 5000), "nested 64 deep"},
        {copies("REP(1)", 5000), "nested 64 deep"},
        {"SET(a=1" + copies("+1", 5000) + ")", "at most 500 operations"},
        {"SET(a=1e9999999)", "1,000,000 digits"},
        {copies("SPACE ", 50'000), "at most 256 KiB"},
    };
    for (const auto& row : rows)
        EXPECT_THAT(error_of([&] { ctd::parse_script(row.first, "v.ctd"); }), HasSubstr(row.second));
}

TEST(Checktestdata, ABrokenLimitIsAJudgeError) {
    const auto broken = [](const std::string& script, const ctd::RunLimits& limits) -> std::string {
        try {
            return "no error: " + rejection(script, "x", limits);
        } catch (const JudgeError& error) {
            return error.what();
        }
    };
    const ctd::RunLimits brief{.time = std::chrono::milliseconds(20)};
    EXPECT_THAT(broken("WHILE(!ISEOF) END", {}), HasSubstr("the loop never ends"));
    EXPECT_THAT(broken("WHILEI(i,!ISEOF) END", brief), HasSubstr("may run for 0.02 s"));
    EXPECT_THAT(broken("REPI(i,10^6) SET(a[i]=i) END", {.variables = kibibytes(64)}), HasSubstr("may take 64 KiB"));
    EXPECT_THAT(broken("SET(a=2) REP(30) SET(a=a*a) END", {}), HasSubstr("1,000,000 digits"));
    EXPECT_THAT(broken("SET(a=9^(10^8))", {}), HasSubstr("1,000,000 digits"));
}

}  // namespace
}  // namespace gavel::test
