while (proc.time()[["elapsed"]] < 20) {}
