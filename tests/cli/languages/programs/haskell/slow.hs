import System.CPUTime
main = getCPUTime >>= \now -> if now < 20 * 10 ^ 12 then main else return ()
