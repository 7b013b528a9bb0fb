{ Turbo Pascal's dialect, where "result" and "class" are free names. }
function sum(n: longint): int64;
var result, class: int64;
begin
  if n = 0 then result := 0 else result := sum(n - 1) + n;
  sum := result
end;
var n: longint; line: string;
begin readln(n); readln(line); writeln(sum(n)); writeln(line, ' é') end.
