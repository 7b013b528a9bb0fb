// Reads and writes C++ types for gavel_wire.c. It comes before the submission, out of reach of its macros, and keeps
// to C++11 because a problem may ask for that. A type that it does not know is refused when the program runs, since a
// compile error would point here.
#ifndef GAVEL_CPP_H
#define GAVEL_CPP_H
#ifndef GAVEL_LINT
#pragma GCC system_header
#endif

#include <cxxabi.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>
#if __cplusplus >= 201703L
#include <optional>
#include <string_view>
#endif

#include "gavel_wire.h"

namespace gavel_cpp {

template <bool holds>
using If = typename std::enable_if<holds>::type;
template <class...>
struct Valid {
    using Type = void;
};
template <class... Types>
using IfValid = typename Valid<Types...>::Type;

inline const char* name_of(const std::type_info& type) {
    const char* const name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    return name != nullptr ? name : type.name();
}

template <class T>
struct Unknown {
    static void get(T& /*value*/) { gavel_refuse_type(name_of(typeid(T))); }
    static void put(const T& /*value*/) {
        const char* const name = name_of(typeid(T));
        gavel_put_text('o', name, std::char_traits<char>::length(name));
    }
};

template <class T, class = void>
struct Sequence : Unknown<T> {};
template <class T, class = void>
struct Wire : Sequence<T> {};

template <class T>
void get(T& value) {
    Wire<T>::get(value);
}

template <class T>
void put(const T& value) {
    Wire<T>::put(value);
}

// For what C has too.
template <class T>
struct Plain {
    static void get(T& value) { gavel_get(Wire<T>::type(), &value); }
    static void put(const T& value) { gavel_put(Wire<T>::type(), &value); }
};

template <class T>
struct Wire<T, If<std::is_floating_point<T>::value || (std::is_integral<T>::value && sizeof(T) <= 8)>> : Plain<T> {
    static const gavel_type* type() {
        constexpr char kind = std::is_same<T, char>::value       ? 'c'
                              : std::is_same<T, bool>::value     ? 'b'
                              : std::is_floating_point<T>::value ? 'f'
                              : std::is_signed<T>::value         ? 'i'
                                                                 : 'u';
        static const gavel_type type{kind, sizeof(T), name_of(typeid(T)), nullptr, 0, 0, {0, 0}, nullptr};
        return &type;
    }
};

template <class T>
struct Wire<T*, If<std::is_same<const T, const char>::value>> : Plain<T*> {
    static const gavel_type* type() {
        static const gavel_type type{'s', sizeof(T*), "char*", nullptr, 0, 0, {0, 0}, nullptr};
        return &type;
    }
};

template <class Node>
auto make_node(int /*preferred*/) -> decltype(new Node()) {
    return new Node();
}

template <class Node>
auto make_node(long /*second*/) -> decltype(new Node(decltype(Node::val)())) {
    return new Node(decltype(Node::val)());
}

template <class Node>
Node* make_node(...) {
    return static_cast<Node*>(std::calloc(1, sizeof(Node)));
}

template <class Node>
const gavel_type* node_type(char kind, std::size_t first, std::size_t second) {
    static const gavel_type type{kind,
                                 sizeof(void*),
                                 kind == 'L' ? "ListNode*" : "TreeNode*",
                                 Wire<decltype(Node::val)>::type(),
                                 sizeof(Node),
                                 offsetof(Node, val),
                                 {first, second},
                                 []() -> void* { return make_node<typename std::remove_const<Node>::type>(0); }};
    return &type;
}

template <class Node, class = void>
struct List : Unknown<Node*> {};

template <class Node>
struct List<Node,
            IfValid<decltype(Wire<decltype(Node::val)>::type()), If<std::is_pointer<decltype(Node::next)>::value>>>
    : Plain<Node*> {
    static const gavel_type* type() { return node_type<Node>('L', offsetof(Node, next), 0); }
};

template <class Node, class = void>
struct Tree : List<Node> {};

template <class Node>
struct Tree<Node, IfValid<decltype(Wire<decltype(Node::val)>::type()), decltype(Node::right),
                          If<std::is_pointer<decltype(Node::left)>::value>>> : Plain<Node*> {
    static const gavel_type* type() { return node_type<Node>('T', offsetof(Node, left), offsetof(Node, right)); }
};

template <class Node>
struct Wire<Node*, If<std::is_class<Node>::value>> : Tree<Node> {};

template <>
struct Wire<std::string> {
    static void get(std::string& value) {
        std::size_t size = 0;
        const char* const text = gavel_get_text(&size);
        value.assign(text, size);
    }
    static void put(const std::string& value) { gavel_put_text('s', value.data(), value.size()); }
};

template <class T>
void put_items(char kind, const T& items) {
    if (!gavel_put_count(kind, items.size())) return;
    for (const auto& item : items) gavel_cpp::put<typename T::value_type>(item);
}

template <class T, class = void>
struct Set : Unknown<T> {};

template <class T>
struct Set<T, IfValid<typename T::key_type>> {
    static void get(T& items) {
        for (std::size_t left = gavel_get_count('l'); left > 0; --left) {
            typename T::value_type item{};
            gavel_cpp::get(item);
            items.insert(std::move(item));
        }
    }
    static void put(const T& items) { put_items('e', items); }
};

template <class T, class = void>
struct Map : Set<T> {};

template <class T>
struct Map<T, IfValid<typename T::mapped_type, decltype(std::declval<T&>()[std::declval<typename T::key_type>()])>> {
    static void get(T& items) {
        for (std::size_t left = gavel_get_count('d'); left > 0; --left) {
            typename T::key_type key{};
            gavel_cpp::get(key);
            gavel_cpp::get(items[key]);
        }
    }
    static void put(const T& items) {
        if (!gavel_put_count('d', items.size())) return;
        for (const auto& item : items) {
            gavel_cpp::put(item.first);
            gavel_cpp::put(item.second);
        }
    }
};

template <class T, class = void>
struct Resizable : Map<T> {};

template <class T>
struct Resizable<T, IfValid<decltype(std::declval<T&>().resize(0)), typename T::value_type>> {
    // It has not an item to spare, so that a sanitizer sees an index that is one too large.
    static void get(T& items) {
        items = T(gavel_get_count('l'));
        for (auto&& place : items) {
            typename T::value_type item{};  // the place may be a bit of a vector<bool>
            gavel_cpp::get(item);
            place = std::move(item);
        }
    }
    static void put(const T& items) { put_items('l', items); }
};

template <class T>
struct Sequence<T, If<std::is_class<T>::value>> : Resizable<T> {};

template <class T, std::size_t count = std::tuple_size<T>::value>
struct Tuple {
    static void get(T& items) {
        Tuple<T, count - 1>::get(items);
        gavel_cpp::get(std::get<count - 1>(items));
    }
    static void put(const T& items) {
        Tuple<T, count - 1>::put(items);
        gavel_cpp::put(std::get<count - 1>(items));
    }
};

template <class T>
struct Tuple<T, 0> {
    static void get(T& /*items*/) { gavel_get_exactly(std::tuple_size<T>::value); }
    static void put(const T& /*items*/) { gavel_put_count('l', std::tuple_size<T>::value); }
};

template <class First, class Second>
struct Wire<std::pair<First, Second>> : Tuple<std::pair<First, Second>> {};
template <class... Items>
struct Wire<std::tuple<Items...>> : Tuple<std::tuple<Items...>> {};

// For std::array, whose header would take the name from the submission.
template <template <class, std::size_t> class Array, class T, std::size_t count>
struct Wire<Array<T, count>> {
    static void get(Array<T, count>& items) {
        gavel_get_exactly(count);
        for (T& item : items) gavel_cpp::get(item);
    }
    static void put(const Array<T, count>& items) { put_items('l', items); }
};

// For a parameter such as `int a[]`.
template <class T>
struct Pointed {
    T* items;
    std::size_t count;
    operator T*() const { return items; }
};

template <class T>
struct Wire<Pointed<T>> {
    static void get(Pointed<T>& array) { gavel_get_array(Wire<T>::type(), &array.items, &array.count); }
    static void put(const Pointed<T>& array) {
        gavel_put_array(Wire<T>::type(), array.items, static_cast<long long>(array.count));
    }
};

template <class T, class = void>
struct Stored {
    using Type = T;
};

template <class T>
struct Stored<T*, If<std::is_arithmetic<T>::value && !std::is_same<const T, const char>::value>> {
    using Type = Pointed<typename std::remove_const<T>::type>;
};

template <class T>
int size_of(const Pointed<T>& array) {
    return static_cast<int>(array.count);
}

template <class T>
int size_of(const T& /*unknown*/) {
    return 0;
}

#if __cplusplus >= 201703L
template <class T>
struct Wire<std::optional<T>> {
    static void get(std::optional<T>& value) {
        if (gavel_take_none() == 0) gavel_cpp::get(value.emplace());
    }
    static void put(const std::optional<T>& value) { value ? gavel_cpp::put(*value) : gavel_put_none(); }
};

template <>
struct Wire<std::string_view> : Unknown<std::string_view> {
    static void put(std::string_view value) { gavel_put_text('s', value.data(), value.size()); }
};

template <>
struct Stored<std::string_view> {
    using Type = std::string;
};
#endif

// What is named gavel_ from here on is used after the submission, where its macros apply.

template <class... Parameters>
struct ParameterList {};

template <class Result, class... Parameters>
ParameterList<Parameters...> gavel_parameters(Result (*)(Parameters...));
template <class Result, class Owner, class... Parameters>
ParameterList<Parameters...> gavel_parameters(Result (Owner::*)(Parameters...));
template <class Result, class Owner, class... Parameters>
ParameterList<Parameters...> gavel_parameters(Result (Owner::*)(Parameters...) const);

template <class List, std::size_t index>
class gavel_argument;

// It reads itself from the request.
template <class... Parameters, std::size_t index>
class gavel_argument<ParameterList<Parameters...>, index> {
    using Declared = typename std::tuple_element<index, std::tuple<Parameters...>>::type;
    using Value = typename Stored<typename std::decay<Declared>::type>::Type;
    using Passed = typename std::conditional<std::is_rvalue_reference<Declared>::value, Value&&, Value&>::type;

public:
    gavel_argument() {
        gavel_next_argument();
        gavel_cpp::get(value_);
    }
    Passed gavel_pass() { return static_cast<Passed>(value_); }
    int gavel_size() const { return gavel_cpp::size_of(value_); }
    void gavel_send(int is_result) const {
        gavel_put_argument(is_result);
        gavel_cpp::put(value_);
    }

private:
    Value value_{};
};

// In `gavel_finish((f(), gavel_nothing()))` this comma takes a result, and the built-in one takes void.
struct gavel_nothing {};
struct Sent {};

template <class T>
Sent operator,(const T& result, gavel_nothing /*tag*/) {
    gavel_cpp::put(result);
    return {};
}

inline void gavel_finish(Sent /*tag*/) {}
inline void gavel_finish(gavel_nothing /*tag*/) {
    gavel_put_none();
}

// Each call has an object of its own, on the heap since it may hold large arrays.
template <class Solution>
class gavel_fresh {
public:
    explicit gavel_fresh(Solution* solution) : solution_(solution) {}
    gavel_fresh(const gavel_fresh&) = delete;
    ~gavel_fresh() { delete solution_; }
    Solution* operator->() const { return solution_; }

private:
    Solution* solution_;
};

inline void gavel_guard(void (*call)()) {
#ifdef __SANITIZE_ADDRESS__
    call();  // The sanitizer tells the line that threw only if nothing catches it.
#else
    try {
        call();
    } catch (const std::exception& error) {
        gavel_raise(name_of(typeid(error)), error.what());
    } catch (const char* message) {
        gavel_raise("const char*", message);
    } catch (...) {
        gavel_raise(name_of(*abi::__cxa_current_exception_type()), "");
    }
#endif
    std::cout.flush();
}

}  // namespace gavel_cpp

#endif
