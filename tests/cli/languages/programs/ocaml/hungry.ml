let () = print_int (List.length (List.init 1000 (fun _ -> Bytes.make 1000000 'x')))
