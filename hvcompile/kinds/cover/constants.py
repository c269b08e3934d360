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

# ---- Work. The unit is about one coordinate of one point, looked at once. ----

CLOSED = 8  # cells of up to this many points are solved in closed form
CELL_WORK = 32  # opening a cell costs k times (the points to look at + this)

# The caps of the named budgets, for one call and for one eviction of many.
AUTO_CALL, AUTO_EVICTION = 4e9, 2e7
FAST_CALL, FAST_EVICTION = 1e7, 4.5e5
# An eviction's cap doubles for every so many points that it meets for the first time.
NEW_POINTS_PER_CAP = 100
# While a series of automatic evictions is proven, each may take this much more to keep it so.
PROOF_WORK = 1.2e7

# By objectives, the most points for which "auto" sets no cap, since exact results are known to be cheap.
# Up to 4 objectives it never sets one. "fast" follows these tables up to FAST_EXACT_AXES objectives.
CHEAP_POINTS = {5: 5000, 6: 1000, 7: 350, 8: 150, 9: 90, 10: 60, 11: 45, 12: 35}
CHEAP_SURVIVORS = {5: 2000, 6: 300}
FAST_EXACT_AXES = 5
# With no cap and up to this many objectives, the exact result is the fastest way to any tolerance.
DIRECT_AXES = 6

# A batch of questions tries for exact results on a pilot of one in so many, and at least so many.
PILOT_EVERY, LEAST_PILOT = 16, 8
# The pilot shows whether exact results take less than this many times the cap, for "auto" and for the others.
AUTO_EXACT_SHARE, EXACT_SHARE = 2, 0.5
# Of each estimate's cap, bounds get this share if it would pay for so many samples; with a tolerance, more.
BOUNDS_SHARE, BOUNDS_FROM_SAMPLES, TOLERANCE_BOUNDS_SHARE = 0.25, 64, 0.75

# ---- Sampled passes. ----

SAMPLED_WORK = (
    2  # A sampled pass opens larger cells than other passes do, so its work counts this many times.
)
FIRST_SAMPLES = 12  # in the pass that always runs
STOP_QUOTA = 5  # The `uncovered` formula is asked about each cell with fewer samples.
MOST_RAISE = 32  # Its answers raise the quotas on one path by at most this factor, which limits the work.
FORMULA_WORK = 2  # Asking it costs as much as opening the cell so many times.
POINTS_TAKEN = 6  # in turn, for the features of the chances
LEAST_MISS = 1e-12  # A smaller chance of a miss would be mostly rounding error.
THIN_SHARE = 0.2  # of a cell's samples, which go by the fourth roots of what its children likely hold
MOST_SAMPLED_DEPTH = 127  # any pass stops here

# ---- The search for the least contributor. ----

TIE = 1e-12  # contributions within this relative distance of the least are equal
SAMPLED_SHARE = 0.2  # of a cap, which a proof that comes first leaves for estimates in case it fails
ROUND_POINTS = 4  # the most points that get a pass before the contenders are listed again
SETTLED_VARIANCE = 2e-6  # an estimate with less relative variance is not sampled again
SAMPLES_PER_CHECK = 1600  # a search checks one round of old estimates for every so many samples in its cap
SURE_VARIANCE = 0.01  # in a search that can afford checks, a less sure estimate bounds nothing from above
VAGUE = 0.56  # an estimate bounds nothing from below if its variance times the width squared is more
WALL_BITE = 0.1  # a neighbour with a larger bite counts as a wall
WALL_SCALE = 0.5  # what a point covers alone is taken to thin out over this share of each wall's distance
UPDATE_THINNING = 1.0  # and this many times as fast, when a neighbour comes or goes
REGAINED = 1.5  # a neighbour that goes gives back this many times what one that comes would take

# ---- The schedule of passes at falling thresholds. Growth is counted in doublings of work. ----

FIRST_STEP = 2  # the second pass has a threshold this many halvings below the gap that the first left
LAST_PASS_SHARE = 0.75  # of the budget that is left, at which the last pass aims
USUAL_GROWTH, TOLERANCE_GROWTH = 3, 2  # from pass to pass, without and with a tolerance to meet
LEAST_GROWTH, MOST_LAST_GROWTH = 0.5, 4.5  # for a pass to be worth running, and for it to be the last
HYPERVOLUME_EXACT_SHARE = 0.25  # of the automatic cap, for an attempt at the exact hypervolume
