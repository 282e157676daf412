"""A second, compiled implementation of the rules, for playing hands out by the thousand.

It never judges a real move. All its arithmetic is whole numbers, or floating point with no
library calls, so that a seed gives the same answer on every machine.
"""
