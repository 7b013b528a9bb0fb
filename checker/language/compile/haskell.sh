#!/bin/sh
# Arguments: ghc, the main file, and flags.

# GHC links nothing unless it is told the name of a main module that is not Main.
module=$(sed -n 's/^module  *\([A-Z][[:alnum:]_.]*\).*/\1/p' "$2" | head -n 1)
"$@" -main-is "${module:-Main}.main" "-i${2%/*}" -outputdir .objects && rm -r .objects
