#!/bin/sh
# Arguments: ocamlopt and its flags. Every source is linked, each after the modules that it uses.
# shellcheck disable=SC2044,SC2086 # The lists have one word on each line.
set -f
IFS='
'

# As dune does, leave out the folders of tests, and make a library Sum of lib/calc.ml and the like, for Sum.Calc.
for dune in $(find . -name _build -prune -o -name dune -type f -print); do
    folder=${dune%/*}
    stanzas=$(sed 's/;.*//' "$dune" | tr -s '[:space:]' ' ' | sed 's/( /(/g')
    case $stanzas in
        *'(library'*) ;;
        *'(executable'*) continue ;;
        *'(test'*) [ "$folder" = . ] || rm -rf "$folder"; continue ;;
    esac
    name=$(echo "$stanzas" | sed -nE '/\(wrapped false/d; s/.*\(library\b//; T; s/\(name (\w+).*/\n\1/; s/.*\n//p')
    if [ -z "$name" ] || [ -n "$(find . -name _build -prune -o -iname "$name.ml" -print)" ]; then continue; fi
    aliases=$(find "$folder" -maxdepth 1 -name '*.ml' | sed -nE 's|.*/(\w+)\.ml$|module \u\1 = \u\1|p')
    mkdir -p dune-libraries
    echo "$aliases" >"dune-libraries/$name.ml"
done

files=$(find . -name '*.ml' -o -name '*.mli' | grep -v /_build/ | sort)
folders=$(dirname $files | sort -u | sed 's/^/-I\n/')
sorted=$("$1" -depend -sort $folders $files) || exit
sorted=$(printf '%s\n' "$sorted" | sed 's| \./|\n./|g; s/ $//; s/\\ / /g')
"$@" $folders $sorted && find . \( -name '*.cm[ix]' -o -name '*.o' \) -delete
