let () = print_string "ran"
let () = print_int oops
