program Right;
uses SysUtils, System.Math, Classes;

function Sum(n: Integer): Int64;
begin
  Result := Int64(Max(n, 0)) * (n + 1) div 2;
end;

var n: Integer; line: string;
begin
  ReadLn(n);
  ReadLn(line);
  try
    WriteLn(IntToStr(Sum(n)));
  finally
    WriteLn(line, ' é');
  end;
end.
