#!/bin/sh
# Arguments: ghc, the main file, and flags.

# The name in a file's header, which only comments and directives may come before. \x01 and \x02 stand for {- and -}.
module_of() {
    LC_ALL=C sed -znE 's/\{-/\x01/g; s/-\}/\x02/g
        :next
        s/^module\b/\x03/
        s/^(\x03?)([[:space:]]|(--|#)[^\n]*|\x01[^\x01\x02]*\x02)+/\1/; t next
        s/^(\x03?\x01[^\x02]*)\x01[^\x01\x02]*\x02/\1/; t next
        s/^\x03([^[:space:](\x01-]+).*/\1/p' "$1" | tr -d '\0'
}

# GHC links nothing unless it is told the name of a main module that is not Main.
main=$(module_of "$2")

# Stack and Cabal keep modules in folders such as src/. A module's name tells which folder is its root.
roots=$(find . -name dist-newstyle -prune -o -name '*.hs' -path './*/*' -print | sort | while read -r file; do
    root=${file%/"$(module_of "$file" | tr . /)".hs}
    [ "$root" = "$file" ] || printf ':%s' "$root"
done)
"$@" -main-is "${main:-Main}.main" "-i${2%/*}$roots" -outputdir .objects && rm -r .objects
