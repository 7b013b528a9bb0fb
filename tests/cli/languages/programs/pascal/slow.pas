uses SysUtils;
var start: QWord;
begin start := GetTickCount64; while GetTickCount64 - start < 20000 do end.
