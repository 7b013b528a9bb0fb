let () = Scanf.scanf " %d %s" (fun n word -> Printf.printf "%d\n%s é\n" (Course.Sums.up_to n) word)
