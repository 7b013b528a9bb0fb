let () = for i = 1 to 60 do ignore (Sys.opaque_identity (Array.make 500000 i)) done
let () =
  Scanf.scanf " %d %s" (fun n word ->
      Printf.printf "%d\n%s é\n" (n * (n + 1) / 2) (List.hd (Str.split (Str.regexp " ") word)))
