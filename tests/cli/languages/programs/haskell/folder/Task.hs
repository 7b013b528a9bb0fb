import Lib.Sums
main = readLn >>= print . upTo >> getLine >>= putStrLn . (++ " é")
