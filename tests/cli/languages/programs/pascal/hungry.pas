var i: longint; p: pointer;
begin
  for i := 1 to 1000 do begin GetMem(p, 1000000); FillChar(p^, 1000000, 1) end
end.
