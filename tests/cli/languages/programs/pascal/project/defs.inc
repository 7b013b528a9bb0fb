var n: int64; line: string;
