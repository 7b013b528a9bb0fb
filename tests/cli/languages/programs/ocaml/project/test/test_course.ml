let () = print_string "tested"
