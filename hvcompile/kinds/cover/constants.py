"""The cover kernel's constants. The templates of both targets read each under its name here."""

# One cell's t may overshoot its gap by this much, so that overshoots cancel in the sum over the cells.
FORMULA_LIMIT = 1000
