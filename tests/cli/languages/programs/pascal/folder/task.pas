program Task;
uses SUMS;
var n: longint; line: string;
begin readln(n); readln(line); writeln(UpTo(n)); writeln(line, ' é') end.
