-- Laziness, type classes, large integers and floating point, with many collections of garbage.
import Data.Bits (popCount, shiftL, xor)
import Data.List (foldl', sort)
import qualified Data.Map.Strict as Map
import Data.Word (Word64, Word8)

data Term = Number Integer | Sum Term Term | Product Term Term | Negation Term | Square Term | Zero | One
  deriving (Eq, Ord, Show)

value :: Term -> Integer
value (Number n) = n
value (Sum a b) = value a + value b
value (Product a b) = value a * value b
value (Negation a) = negate (value a)
value (Square a) = value a ^ (2 :: Int)
value Zero = 0
value One = 1

term :: Int -> Term
term 0 = One
term n = [Sum (Number 3), Product (Number 7), Negation, Sum (Square Zero)] !! (n `mod` 4) $ term (n - 1)

primes :: [Int]
primes = 2 : filter (\n -> all ((/= 0) . mod n) (takeWhile (\p -> p * p <= n) primes)) [3, 5 ..]

scramble :: Word64 -> Word64
scramble x = (x `xor` (x `shiftL` 13)) * 6364136223846793005 + 1

main :: IO ()
main = do
  print (term 5, value (term 200), primes !! 5000)
  let numbers = take 100000 (iterate scramble 1)
  print (Map.toList (Map.fromListWith (+) [(popCount n, 1 :: Int) | n <- numbers]))
  print (take 3 (sort numbers), sum (map fromIntegral numbers) :: Word8)
  print (foldl' (\total n -> total + sin n / sqrt n) 0 [1 .. 10000 :: Double], sum (map recip [1 .. 100 :: Float]))
