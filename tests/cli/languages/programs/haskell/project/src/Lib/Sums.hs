module Lib.Sums where
upTo :: Integer -> Integer
upTo n = n * (n + 1) `div` 2
