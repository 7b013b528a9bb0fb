on_reject: break
grader_flags: min
accept_score: 60
range: 0 60
