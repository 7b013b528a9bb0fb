program Task;
{$APPTYPE CONSOLE}
{$R *.res}
{$I Defs}
begin readln(n); readln(line); writeln(n * (n + 1) div 2); writeln(line, ' é') end.
