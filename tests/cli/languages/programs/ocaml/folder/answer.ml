let () = Scanf.scanf " %d %s" (fun n word -> Printf.printf "%d\n%s é\n" (Sums.up_to n) word)
