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
})
END
