let rec sum n = if n = 0 then 0 else n + sum (n - 1)
let () = Scanf.scanf " %d %s" (fun n word -> Printf.printf "%d\n%s é\n" (sum n) word)
