main :: IO ()
main = error "oops"
