#!/bin/sh
# Arguments: tsc, the name of the starter to write, the main file, and flags.
# What Node provides has the type `any`, so that a verdict does not depend on whether @types/node is installed.
tsc=$1
starter=$2
shift 2

# But the input has its type, as too much is inferred from it.
cat >.node.d.ts <<'END'
declare module "fs" {
    function readFileSync(file: any, options: string | {encoding: string, flag?: string}): string;
    function readFileSync(file: any, options?: any): Uint8Array & {toString(...how: any[]): string, [more: string]: any};
}
declare module "node:fs" { export * from "fs"; }
END

# shellcheck disable=SC2046 # These names have no spaces.
"$tsc" "$@" .node.d.ts $(find . -name '[!.]*.d.ts' ! -path '* *' ! -path '*/node_modules/*') >.log
status=$?

# Every error counts but those about Node's names. With status 2, tsc found errors and still wrote the program.
names='require|module|exports|process|console|global|Buffer(Encoding)?|NodeJS|__(dir|file)name|performance|URL'
names="$names|(set|clear)(Timeout|Interval|Immediate)|queueMicrotask|structuredClone|Text(En|De)coder|atob|btoa"
modules='readline|process|util|os|path|assert|stream|events|buffer|crypto|console|perf_hooks|fs|v8|vm|timers|url'
modules="node:.*|($modules|string_decoder|worker_threads|child_process)(/.*)?"
rest_of_fs='TS(2305|2339|2551|2694|2724).*"(node:)?fs"'
grep -Ev "Cannot find (name(space)? '($names)'|module '($modules)')|$rest_of_fs" .log && exit 1
[ $status = 0 ] || [ $status = 2 ] || exit $status
rm .log .node.d.ts

# What tsc wrote is CommonJS, whatever the program's own package.json says.
echo '{}' >package.json
printf 'require("module").runMain(process.argv[1] = __dirname + "/%s.js");\n' "${1%.*}" >"$starter"
