#!/bin/sh
# Arguments: fpc, its flags and the main file.
fpc=$1
shift

# Delphi's System.Math is Math here.
find . \( -name '*.pas' -o -name '*.dpr' \) -exec env LC_ALL=C sed -i -E \
    's/\bSystem\.(SysUtils|StrUtils|DateUtils|Math|Classes|Types|Variants|Generics)( *[,;]|\.[CD])/\1\2/gI' {} +

# The templates of Delphi and Lazarus link an icon and a version, as in {$R *.res}. No console program needs them.
find . \( -name '*.pas' -o -name '*.pp' -o -name '*.[dl]pr' \) -exec env LC_ALL=C sed -i -E \
    "s/^([^']*)\{[$]R(ESOURCE)? +'?[^}']*\.res'?( [^}]*)?\}/\1/I" {} +

gather_units() {
    mkdir .units
    # A unit's file may be named in any case, as on Windows.
    find . -path ./.units -prune -o \( -name '*.pas' -o -name '*.pp' \) -print | while read -r unit; do
        cp "$unit" ".units/$(echo "${unit##*/}" | tr '[:upper:]' '[:lower:]')"
    done
    # With SysUtils linked in, a crash has a name and not only a number.
    echo 'unit GavelErrors; interface implementation uses SysUtils; end.' >.units/gavelerrors.pas
}

# Few sources name their dialect, so each is tried. The messages are those of the first.
for dialect in '-Mobjfpc -Sh' -Mdelphi -Mfpc; do
    gather_units
    # shellcheck disable=SC2086 # A dialect may be two flags.
    "$fpc" $dialect -FU.units -Fu.units -FaGavelErrors -FE. "$@" >.log 2>&1 && exec rm -rf .units .log .first
    [ -e .first ] || mv .log .first
    rm -r .units
done
grep -v 'returned an error exitcode$' .first
exit 1
