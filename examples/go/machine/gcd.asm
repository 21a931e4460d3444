# Euclid's algorithm. Jumps count instructions from 0.
load 1
jz 9
load 1   # the next a
load 0
load 1
rem      # the next b
store 1
store 0
jump 0
load 0
halt
