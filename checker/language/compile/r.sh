#!/bin/sh
# Arguments: Rscript, the name of the starter to write, and the sources.
# A program may start no process, and Rscript starts several to find its settings. So the starter has them ready.
rscript=$1
starter=$2
shift 2

"$rscript" --default-packages=base -e '
    stop_at <- function(fault) { message(conditionMessage(fault)); quit(status = 1) }
    for (name in commandArgs(TRUE)) tryCatch(parse(name, keep.source = FALSE), error = stop_at)
    kept <- Sys.getenv(c("R_HOME", "R_SHARE_DIR", "R_INCLUDE_DIR", "R_DOC_DIR", "LD_LIBRARY_PATH"))
    writeLines(paste0("export ", names(kept), "=", shQuote(kept)), ".settings")' "$@" || exit
mv .settings "$starter"

# Its arguments are the size of the heap, then those for R.
cat >>"$starter" <<'END'
export R_PROFILE_USER="$0.profile" R_MAX_VSIZE="$1"
# R collects nothing until its first heap is full, and that has 64 MiB unless it is told less.
first=$((${1%M} / 2))
[ "$first" -ge 64 ] || export R_VSIZE="${first}M"
shift
exec "$R_HOME/bin/exec/R" "$@"
END

# As it loads, utils runs uname if it can find it.
cat >"$starter.profile" <<'END'
options(expressions = 500000)
local({
    own <- Sys.which
    unlockBinding("Sys.which", baseenv())
    assign("Sys.which", function(names) "", baseenv())
    loadNamespace("utils")
    assign("Sys.which", own, baseenv())

    # In a script, R's own readline prints its prompt and reads nothing.
    input <- NULL
    unlockBinding("readline", baseenv())
    assign("readline", function(prompt = "") {
        if (any(nzchar(prompt))) cat(prompt[1], "\n", sep = "")
        if (is.null(input)) input <<- file("stdin", "r")
        line <- readLines(input, 1, warn = FALSE)
        if (length(line) == 0) "" else trimws(line)
    }, baseenv())
})
END
