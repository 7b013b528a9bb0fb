let n = 1
let () = if n = 1 then raise (Failure "oops")
