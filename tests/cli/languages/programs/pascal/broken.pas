begin
  oops := 1
end.
