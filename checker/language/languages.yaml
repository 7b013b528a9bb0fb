# The languages that Gavel knows. To change or add one, write the same keys in ~/.config/gavel/languages.yaml;
# docs/languages.md explains each key and placeholder.
version: 1
languages:
  c:
    title: C
    judge0_ids: [50, 48, 49, 75, 103, 110]
    extensions: [.c]
    headers: [.h, .inc, .def]
    package: gcc libc6-dev
    compile: [gcc, "{flags}", -I., -o, "{binary}", "{sources}", -lm, "-Wl,--dependency-file={binary}.link.d"]
    flags: [-std=gnu17, -O2, -DONLINE_JUDGE, -pipe, -pthread, -fmax-errors=20]
    optional_flags: [-static]
    run: ["{program}/{binary}"]
    probe: "int main(void) { return 0; }"

  cpp:
    title: C++
    judge0_ids: [54, 52, 53, 76, 105]
    aliases: [c++, cxx, cppgmp]
    extensions: [.cpp, .cc, .cxx, .c++, .C]
    headers: [.h, .hh, .hpp, .hxx, .h++, .inc, .inl, .ipp, .tcc, .tpp, .def]
    package: g++
    compile: [g++, "{flags}", -I., -o, "{binary}", "{sources}", "-Wl,--dependency-file={binary}.link.d"]
    flags: [-std=gnu++20, -O2, -DONLINE_JUDGE, -pipe, -pthread, -fmax-errors=20]
    optional_flags: [-static]
    precompiled_header: bits/stdc++.h
    run: ["{program}/{binary}"]
    probe: "#include <cstdio>\n#include <new>\nint main() { delete new int(std::puts(\"\")); }"

  python3:
    title: Python 3
    judge0_ids: [71, 100, 113]
    aliases: [python, py, python3numpy]
    extensions: [.py, .py3]
    package: python3
    locate: &locate_python [-c, "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"]
    imports: &python_imports (?:\bfrom[ \t]+\S+[ \t]+)?import(?:_module|__)?\b(?:\s*\([^)]*|(?:\\\n|[^#;\n])*)
    libraries: &python_libraries
      - -Bc
      - |
        import os, site, sys
        folders = [folder for folder in sys.path if os.path.isabs(folder)]
        # What "pip install -e" installed is found by a hook, and not on the path.
        for name, hook in list(sys.modules.items()):
            if name.startswith('__editable__'):
                folders += map(os.path.dirname, getattr(hook, 'MAPPING', {}).values())
        print('PYTHONPATH=' + ':'.join(folders))
        own = os.path.dirname(os.__file__)
        for folder in folders + [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE):
            if folder != own and not folder.endswith('lib-dynload'):
                print(folder)
    library_settings: &python_settings [PYTHONPATH, PYTHONUSERBASE, PYTHONNOUSERSITE]
    compile:
      - python3
      - -ISc
      # compile() passes over a comment that is not UTF-8, which stops the same file when it is run.
      - &check_python
        |
        import sys
        sys.tracebacklimit = 0
        entry = sys.argv[1]
        lines = open(entry, 'rb').read().splitlines()
        if not any(line.lstrip().startswith(b'#') and (b'coding:' in line or b'coding=' in line) for line in lines[:2]):
            for number, line in enumerate(lines, 1):
                if line.decode(errors='ignore').encode() != line:
                    sys.exit('%s:%d: this line is not UTF-8. Save the file as UTF-8, or name its encoding in its '
                             'first line, as in "# coding: cp1252".' % (entry, number))
        for name in sys.argv[2:]:
            compile(open(name, 'rb').read(), name, 'exec')
      - "{entry}"
      - "{sources}"
    run: [python3, -sB, "{program}/{entry}"]
    environment: [PYTHONHASHSEED=0, OPENBLAS_NUM_THREADS=1]
    entries: [__main__.py, main.py]
    probe: pass

  pypy3:
    title: PyPy 3
    judge0_ids: [28]
    aliases: [pypy]
    extensions: [.pypy]
    package: pypy3
    locate: *locate_python
    imports: *python_imports
    libraries: *python_libraries
    library_settings: *python_settings
    compile: [pypy3, -ISc, *check_python, "{entry}", "{sources}"]
    run: [pypy3, -sB, "{program}/{entry}"]
    # By default the nursery is half of the processor's cache, and the heap's growth an eighth of the host's memory.
    environment: [PYTHONHASHSEED=0, OPENBLAS_NUM_THREADS=1, PYPY_GC_NURSERY=4MB, PYPY_GC_MAX_DELTA=200MB]
    entries: [__main__.py, main.py]
    probe: pass

  java:
    title: Java
    judge0_ids: [62, 91]
    extensions: [.java]
    package: default-jdk-headless
    jvm: true
    imports: (?s).+  # any name may be that of a class
    mounts: &java_settings [/etc/java-*]
    compile: [javac, -J-Xms128m, -J-Xmx1g, -J-Xss64m, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1,
              -J-XX:-UsePerfData, -J-XX:ActiveProcessorCount=2, "{flags}", -d, ., "{sources}"]
    flags: [-encoding, UTF-8, -proc:none]
    run: &run_java [java, "-Xms{first_heap}m", "-Xmx{heap}m", "-Xmn{young}m", "-Xss{stack}m", -XX:+UseSerialGC,
                    -XX:-UsePerfData, -XX:ActiveProcessorCount=2, -XX:+ExitOnOutOfMemoryError,
                    -XX:+DisplayVMOutputToStderr, "-Djava.io.tmpdir={work}",
                    -Xlog:disable, -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true,
                    -cp, "{program}:{program}/program.jar", "{entry}"]
    out_of_memory: &java_out_of_memory {status: 3, text: Terminating due to java.lang.OutOfMemoryError}
    probe: "class Main { public static void main(String[] arguments) {} }"

  rust:
    title: Rust
    judge0_ids: [73, 108]
    aliases: [rs]
    extensions: [.rs]
    package: rustc
    locate: [--print, sysroot]
    imports: \bmod\s+\S+\s*;|\binclude!\([^)]*|#\[path[^\]]*
    compile: [rustc, "{flags}", --crate-name, main, -o, "{binary}", "./{entry}"]
    flags: [--edition=2021, -Copt-level=2, -Ccodegen-units=1, -Cdebuginfo=0, --cfg, ONLINE_JUDGE]
    run: ["{program}/{binary}"]
    entries: [main.rs]
    probe: "fn main() {}"

  go:
    title: Go
    judge0_ids: [60, 107]
    aliases: [golang]
    extensions: [.go]
    package: golang-go
    compile: [go, build, -p=2, "{flags}", -o, "{binary}", "{sources}"]
    run: ["{program}/{binary}"]
    environment: ["GOCACHE={work}/.go-cache", GO111MODULE=auto, CGO_ENABLED=0, GOMAXPROCS=2, GOTOOLCHAIN=local]
    entries: [main.go]
    probe: "package main\nfunc main() {}"

  kotlin:
    title: Kotlin
    judge0_ids: [78, 111]
    aliases: [kt]
    extensions: [.kt]
    package: kotlin
    jvm: true
    mounts: *java_settings
    compile: [kotlinc, -J-Xms128m, -J-Xmx1g, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData,
              -J-XX:ActiveProcessorCount=2, -J-XX:-PrintWarnings, "{flags}", -include-runtime, -d, program.jar, "{sources}"]
    compile_script: compile/kotlin.sh
    run: *run_java
    out_of_memory: *java_out_of_memory
    probe: "fun main() {}"

  javascript:
    title: JavaScript
    judge0_ids: [63, 102]
    aliases: [js, node, nodejs]
    extensions: [.js, .mjs, .cjs]
    package: nodejs
    locate: [-p, process.execPath]
    imports: \b(?:require|import|from)\s*\(?\s*["'][^"'\n]*
    libraries: [-p, "const all = require('module').globalPaths; ['NODE_PATH=' + all.join(':'), ...all].join('\\n')"]
    library_settings: [NODE_PATH]
    compile: [node, --check, "{flags}", "./{entry}"]
    run: [node, "--max-old-space-size={heap}", --max-semi-space-size=8, "--stack-size={stack_kib}",
          --v8-pool-size=2, "{program}/{entry}"]
    environment: &node_environment [OPENSSL_CONF=/dev/null]
    # The last is there again as the name to suggest.
    entries: [index.js, main.js, index.mjs, main.mjs, index.cjs, main.cjs, main.js]
    out_of_memory: &node_out_of_memory {status: 134, text: JavaScript heap out of memory}
    probe: "process.exitCode = 0;"

  typescript:
    title: TypeScript
    judge0_ids: [74, 94, 101]
    aliases: [ts]
    extensions: [.ts]
    gives_way: true
    package: node-typescript
    imports: \b(?:require|import|from)\s*\(?\s*["']\.[^"'\n]*
    reads_input: \bstdin\b|readFileSync\(0
    compile: [tsc, "{binary}", "./{entry}", "{flags}"]
    compile_script: compile/typescript.sh
    flags: [--target, es2021, --lib, esnext, --module, commonjs, --esModuleInterop, --skipLibCheck, --inlineSourceMap,
            --typeRoots, .none]
    run: [node, "--max-old-space-size={heap}", --max-semi-space-size=8, "--stack-size={stack_kib}",
          --v8-pool-size=2, --enable-source-maps, "{program}/{binary}"]
    environment: *node_environment
    entries: [index.ts, main.ts]
    out_of_memory: *node_out_of_memory
    probe: "process.exitCode = 0;"

  csharp:
    title: C#
    judge0_ids: [51, 22]
    aliases: [c#, cs]
    extensions: [.cs]
    gives_way: true
    package: mono-mcs libmono-system-numerics4.0-cil
    mounts: [/etc/mono]
    # Or a statement comes first after the comments, directives and usings.
    main: '\bMain\s*\(|\A(?:\s|(?://|#).*\n|/\*(?:[^*]|\*+[^*/])*\*+/|(?:global )?using [\w .=]+;)*(?:(?:var|const|string|int|long|double|bool|while|for|foreach|if|try)\b|[A-Z]\w*(?:[.<(]| \w+ =))'
    compile: [mcs, "{flags}", "-out:{binary}", "{sources}"]
    compile_script: compile/csharp.sh
    flags: [-optimize+, -debug, -unsafe, -codepage:utf8, -langversion:latest, -define:ONLINE_JUDGE, -r:System.Numerics]
    run: [mono, --debug, "{program}/{binary}"]
    environment: [MONO_DISABLE_SHARED_AREA=1, MONO_DEBUG=no-gdb-backtrace, MONO_CRASH_NOFILE=1]
    out_of_memory: {status: 1, text: System.OutOfMemoryException}
    probe: "class Empty { static void Main() {} }"

  pascal:
    title: Pascal
    judge0_ids: [67]
    aliases: [pas, delphi]
    extensions: [.pas, .pp, .dpr, .lpr]
    gives_way: true
    package: fp-compiler fp-units-rtl fp-units-fcl
    mounts: [/etc/fpc.cfg]
    imports: (?i)\buses\b[^;]*|\{\$I(?:NCLUDE)?\s[^}]*
    main: '(?is)\A(?:\s|\{[^}]*\}|\(\*.*?\*\)|//[^\n]*\n)*(?:program|uses|const|type|var|label|procedure|function|begin)\b'
    modules_ignore_case: true
    compile: [fpc, "{flags}", "-o{binary}", "./{entry}"]
    compile_script: compile/pascal.sh
    flags: [-O2, -Sgic, -gl, -XS, -l-, -v0e, -dONLINE_JUDGE]
    run: ["{program}/{binary}"]
    entries: [main.pp, main.dpr, main.lpr, main.pas]
    out_of_memory: {status: 217, text: "EOutOfMemory: Out of memory"}
    probe: "uses SysUtils, Math; begin end."

  haskell:
    title: Haskell
    judge0_ids: [61]
    aliases: [hs, runghc, runhaskell]
    extensions: [.hs]
    gives_way: true
    package: ghc
    mounts: [/var/lib/ghc]
    imports: (?m)^import\s+(?:qualified\s+)?[\w.]+
    main: (?m)^main\b
    compile: [ghc, "./{entry}", "{flags}", -o, "{binary}"]
    compile_script: compile/haskell.sh
    flags: [-O2, -v0, -DONLINE_JUDGE, -optl-s, -rtsopts]
    # A cap of ten times the limit is met only by one vast request, which would otherwise look like a crash.
    run: ["{program}/{binary}", +RTS, "-M{memory}0m", --RTS]
    entries: [main.hs, Main.hs]
    out_of_memory: {status: 251, text: Heap exhausted}
    probe: "main = return ()"

  ocaml:
    title: OCaml
    judge0_ids: [65]
    aliases: [ml]
    extensions: [.ml]
    headers: [.mli]
    gives_way: true
    package: ocaml-nox
    reads_input: \b(?:scanf|stdin|read_(?:line|int|float))\b
    modules_ignore_case: true
    compile: [ocamlopt, "{flags}", -o, "{binary}"]
    compile_script: compile/ocaml.sh
    flags: [-O3, -g, -w, -a, -I, +str, -I, +unix, str.cmxa, unix.cmxa]
    run: ["{program}/{binary}"]
    # Each minor collection scans the whole stack, so a small minor heap makes deep recursion slow. A large one leaves
    # more garbage.
    environment: ["OCAMLRUNPARAM=b,s={minor_words}"]
    entries: [main.ml]
    out_of_memory: {status: 2, text: "exception Out"}
    probe: "let () = ()"

  ruby:
    title: Ruby
    judge0_ids: [72]
    aliases: [rb]
    extensions: [.rb]
    gives_way: true
    package: ruby
    locate: [-e, puts RbConfig.ruby]
    mounts: [/var/lib/gems]
    imports: \b(?:require_relative[ (]*["']|(?:require|load)[ (]*["']\.|load[ (]*["'])[^"'\n]*
    reads_input: \b(?:gets|STDIN|stdin|ARGF|readlines)\b
    compile:
      - ruby
      - --disable-gems
      - -e
      - "ARGV.each { |name| begin; RubyVM::InstructionSequence.compile_file(name); rescue SyntaxError; abort $!.message; end }"
      - "{sources}"
    run: [ruby, "{program}/{entry}"]
    # It collects by the time that a tenth of the limit has been allocated.
    environment: [GAVEL_ENDLESS_STACK=1, RUBY_THREAD_VM_STACK_SIZE=1073741824, "RUBY_GC_MALLOC_LIMIT={young}000000",
                  "RUBY_GC_MALLOC_LIMIT_MAX={memory}00000", "RUBY_GC_OLDMALLOC_LIMIT={memory}00000",
                  "RUBY_GC_OLDMALLOC_LIMIT_MAX={memory}00000"]
    entries: [main.rb]
    out_of_memory: {status: 1, text: failed to allocate memory (NoMemoryError)}
    probe: nil

  php:
    title: PHP
    judge0_ids: [68, 98]
    extensions: [.php]
    gives_way: true
    package: php-cli php-mbstring php-bcmath php-gmp
    mounts: [/etc/php, /etc/php.ini, /etc/php.d]
    imports: \b(?:require|include)(?:_once)?\b[^;]*
    reads_input: (?i)\b(?:stdin|readline)\b
    compile: [php, "{sources}"]
    compile_script: compile/php.sh
    # PHP also counts memory that is never touched, so its own cap is ten times the limit.
    run: [php, -ddisplay_errors=stderr, -dlog_errors=0, -dshort_open_tag=1, "-dmemory_limit={memory}0M", "{program}/{entry}"]
    entries: [index.php, main.php]
    out_of_memory: {status: 255, text: "Fatal error: Allowed memory size"}
    probe: "<?php"

  lua:
    title: Lua
    judge0_ids: [64]
    extensions: [.lua]
    gives_way: true
    package: lua5.4
    imports: \b(?:require|dofile|loadfile)\s*\(?\s*["'][^"'\n]*
    reads_input: \bio\.(?:read|lines|stdin)\b
    # os.exit comes before the first file would be run.
    compile:
      - lua5.4
      - -e
      - |
        for at = 0, #arg do
          local _, fault = loadfile(arg[at], 't')
          if fault then io.stderr:write(fault, '\n') os.exit(1) end
        end
        os.exit(0)
      - "{sources}"
    run: [lua5.4, "{program}/{entry}"]
    environment: ["LUA_PATH={program}/?.lua;{program}/?/init.lua;;"]
    entries: [main.lua]
    out_of_memory: {status: 1, text: not enough memory}
    probe: return

  r:
    title: R
    judge0_ids: [80, 99]
    aliases: [rscript]
    extensions: [.r]
    gives_way: true
    package: r-base-core
    mounts: [/etc/R]
    imports: \bsource\s*\([^)]*
    reads_input: \b(?:stdin|readline)\b
    compile: [Rscript, "{binary}", "{sources}"]
    compile_script: compile/r.sh
    run: [sh, "{program}/{binary}", "{heap}M", --no-echo, --no-restore, --max-ppsize=500000, "--file={program}/{entry}", --args]
    environment: [GAVEL_MORE_FILES=1, OPENBLAS_NUM_THREADS=1, TZ=UTC]
    entries: [main.R, main.r]
    out_of_memory: {status: 1, text: vector memory}
    probe: invisible()
