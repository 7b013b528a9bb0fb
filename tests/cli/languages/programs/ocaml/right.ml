let () =
  Scanf.scanf " %d %s" (fun n word ->
      Printf.printf "%d\n%s é\n" (n * (n + 1) / 2) (List.hd (Str.split (Str.regexp " ") word)))
