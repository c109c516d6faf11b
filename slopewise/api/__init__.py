"""What `import slopewise` offers, and the parts of it that the command line shares.

Only `functions`, `results` and `tables` load pandas, which the command does without.
"""
