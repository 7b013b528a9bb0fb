unit Sums;
interface
function UpTo(n: int64): int64;
implementation
function UpTo(n: int64): int64;
begin UpTo := n * (n + 1) div 2 end;
end.
