#include <fmt/core.h>

#include <algorithm>

#include "checker/call/driver.h"
#include "checker/call/drivers/declarations.h"

namespace gavel {
namespace embedded {
extern const std::string_view java_driver;
}  // namespace embedded

namespace {

constexpr std::string_view java_imports =
    "import java.io.*; import java.math.*; import java.util.*; import java.util.function.*; import "
    "java.util.stream.*; ";

// What practice sites define for a solution.
constexpr std::pair<std::string_view, std::string_view> java_classes[] = {
    {"ListNode",
     "public class ListNode { public int val; public ListNode next; public ListNode() {}"
     " public ListNode(int val) { this.val = val; }"
     " public ListNode(int val, ListNode next) { this.val = val; this.next = next; } }"},
    {"TreeNode",
     "public class TreeNode { public int val; public TreeNode left, right; public TreeNode() {}"
     " public TreeNode(int val) { this.val = val; } public TreeNode(int val, TreeNode left, TreeNode right)"
     " { this.val = val; this.left = left; this.right = right; } }"},
    {"Pair",
     "public class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {"
     " public Pair(K key, V value) { super(key, value); } }"},
};

struct JavaHead {
    std::string package;
    std::size_t end = 0;  // of the package and the imports
};

JavaHead head_of(const std::string& text) {
    const SourceTokens tokens(Syntax::java, text);
    JavaHead head;
    for (std::size_t at = 0; tokens[at].is_any({"package", "import"});) {
        const std::size_t end = tokens.find(";", at, tokens.size());
        for (std::size_t part = at + 1; tokens[at].is("package") && part < end; ++part)
            head.package += tokens[part].text;
        head.end = tokens[end].end();
        at = end + 1;
    }
    return head;
}

}  // namespace

SourceFiles with_java_driver(const SourceFiles& source, const Signature& signature) {
    const Survey found = survey(source, Syntax::java, signature.name);
    SourceFiles wrapped = source;
    Words classes;  // in which to look for the method
    std::string package;
    for (std::size_t index = 0; index < wrapped.files.size(); ++index) {
        NamedFile& file = wrapped.files[index];
        if (!file.name.ends_with(".java")) continue;
        const JavaHead head = head_of(file.content);
        const std::string prefix = head.package.empty() ? "" : head.package + '.';
        std::string added(java_imports);
        for (const Declaration& declaration : found.declarations) {
            if (declaration.file != index) continue;
            if (classes.empty()) {
                package = head.package;
                classes.push_back(prefix + "Solution");
            }
            if (declaration.is_method) {
                classes.push_back(prefix + join(declaration.scopes, "$"));
            } else if (added == java_imports && !found.defined.contains("Solution")) {
                added += "class Solution { ";
                file.content += "\n}";
            }
        }
        file.content.insert(head.end, added);  // with no line break, so that every line keeps its number
    }
    for (const auto& [name, text] : java_classes) {
        if (!found.names.contains(name) || found.defined.contains(name)) continue;
        wrapped.files.push_back({fmt::format("gavel/{}.java", name),
                                 fmt::format("{}{}\n", package.empty() ? "" : "package " + package + "; ", text)});
    }
    std::string driver = replace_all(std::string(embedded::java_driver), "@FUNCTION@", signature.name);
    wrapped.files.push_back({"gavel/Driver.java", replace_all(std::move(driver), "@CLASSES@", join(classes, " "))});
    wrapped.entry = "gavel.Driver";
    return wrapped;
}

}  // namespace gavel
