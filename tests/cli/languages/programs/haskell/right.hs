module Solution where

import Control.Monad.State
import Data.Array
import qualified Data.ByteString.Char8 ()
import qualified Data.Map as Map

main :: IO ()
main = do
  n <- readLn :: IO Integer
  word <- getLine
  print (evalState get (listArray (0, 0 :: Int) (Map.elems (Map.singleton () (n * (n + 1) `div` 2))) ! 0))
  putStrLn (word ++ " é")
