type Line = string;
