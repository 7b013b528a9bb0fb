# Writes OUTPUT, a source file that holds the bytes of INPUT under NAME.
file(READ ${INPUT} hex HEX)
file(SIZE ${INPUT} size)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace gavel::embedded {
extern const std::string_view ${NAME};
constexpr std::string_view ${NAME}{\"${escaped}\", ${size}};
}
")
