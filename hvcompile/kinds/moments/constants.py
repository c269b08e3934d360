"""The constants of Sandoval et al. (2022). The templates of both targets read each under its name here."""

# In the paper's selection, a smaller change of the model's value counts as none.
NEGLIGIBLE = 0.0015
