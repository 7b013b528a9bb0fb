uses SysUtils;
begin raise Exception.Create('oops')
end.
