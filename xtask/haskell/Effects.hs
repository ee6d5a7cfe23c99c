{-# LANGUAGE ForeignFunctionInterface #-}
-- Threads, exceptions, mutable memory, and calls to C and back.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Foreign
import Foreign.C.Types

type Comparison = Ptr CInt -> Ptr CInt -> IO CInt

foreign import ccall unsafe "hypot" hypot :: Double -> Double -> Double
foreign import ccall "qsort" qsort :: Ptr CInt -> CSize -> CSize -> FunPtr Comparison -> IO ()
foreign import ccall "wrapper" wrap :: Comparison -> IO (FunPtr Comparison)

main :: IO ()
main = do
  total <- newIORef (0 :: Int)
  finished <- newEmptyMVar
  forM_ [1 .. 8] $ \worker -> forkIO $ do
    forM_ [1 .. 10000] $ \step -> atomicModifyIORef' total (\n -> (n + worker * step, ()))
    putMVar finished ()
  replicateM_ 8 (takeMVar finished)
  sum' <- readIORef total
  print sum'
  try (evaluate (1 `div` (sum' - sum'))) >>= \outcome -> print (outcome :: Either ArithException Int)
  comparison <- wrap (\a b -> liftM2 (-) (peek a) (peek b))
  withArray [5, 3, 9, 1] $ \cells -> qsort cells 4 4 comparison >> peekArray 4 cells >>= print
  print (hypot 3 4)
