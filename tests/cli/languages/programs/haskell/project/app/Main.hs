{- It was {- once -}
module Old where
-}
import Lib.Sums
main = readLn >>= print . upTo >> getLine >>= putStrLn . (++ " é")
