"""The cover kernel's constants. The templates of both targets read each under its name here."""

# One cell's t may overshoot its gap by this much, so that overshoots cancel in the sum over the cells.
FORMULA_LIMIT = 1000

# From so many objectives, an exact pass splits cells in rank space, where the `pivot` and `axis_order`
# formulas decide. That is for cells of up to so many points: with those objectives, with one more, and
# beyond. The ranks of the points and of two faces must fit a byte.
FEWEST_RANKED_AXES = 7
MOST_RANKED = (64, 128, 254)
RANKED_CHILD_WORK = 12  # Such a split costs k times (its points + this for each child).

# A volume is found by subtraction only from one that is at most so many times as large.
MOST_CANCELLATION = 64

# The stack on which a training build runs a candidate formula.
MOST_OPERANDS = 64
