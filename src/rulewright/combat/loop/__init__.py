"""The course of a fight: who is up, whom they pick, and what ends a count and a round.

The tracker runs it as Python, and the simulator may compile it, so it keeps to whole numbers and
records. It decides what comes next, and a `Host` carries that out.
"""
