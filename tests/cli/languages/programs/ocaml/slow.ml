let () = while Sys.time () < 20. do () done
