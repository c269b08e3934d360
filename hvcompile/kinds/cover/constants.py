"""The cover kernel's constants. The templates of both targets read each under its name here."""

# One cell's t may overshoot its gap by this much, so that overshoots cancel in the sum over the cells.
FORMULA_LIMIT = 1000

# An exact pass splits a cell in rank space, where the `pivot` and `axis_order` formulas decide, if it has at
# least so many objectives and at most so many points. The ranks of the points and of two faces fit a byte.
FEWEST_RANKED_AXES = 7
MOST_RANKED = 254
RANKED_CHILD_WORK = 12  # Such a split costs k times (its points + this for each child).

# A volume is found by subtraction only from one that is at most so many times as large.
MOST_CANCELLATION = 64

# The stack on which a training build runs a candidate formula.
MOST_OPERANDS = 64
