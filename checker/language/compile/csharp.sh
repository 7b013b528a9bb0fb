#!/bin/sh
# Arguments: mcs, its flags and the sources.

# Unlike .NET, Mono prints a byte order mark when the console is given Encoding.UTF8.
find . -name '*.cs' -exec env LC_ALL=C sed -i -E \
    's/(Console\.OutputEncoding *= *)((System\.)?Text\.)?(UTF8)?Encoding\.UTF8/\1new System.Text.UTF8Encoding(false)/' {} +

# The sources in obj/ were written by an IDE, for another compiler.
for word; do
    shift
    case $word in
        obj/* | */obj/*) ;;
        *) set -- "$@" "$word" ;;
    esac
done

# Mono reads /proc/self, which at `restricted` only the first process may. Standard output has only a count of errors.
exec "$@" >/dev/null
