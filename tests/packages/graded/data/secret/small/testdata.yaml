on_reject: break
grader_flags: min
accept_score: 40
range: 0 40
