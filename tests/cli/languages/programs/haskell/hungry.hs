main = do
  n <- readLn :: IO Int
  let numbers = [1 .. n `mod` 2 + 12000000]
  print (sum numbers + length (reverse numbers) + last numbers)
