main :: IO ()
main = print (oops + 1 :: Int)
