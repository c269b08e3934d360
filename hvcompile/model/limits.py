"""How large a model may be. Anything beyond these is refused before it costs time."""

MAX_FILE_BYTES = 1 << 20
MAX_TERMS = 500
MAX_EXPRESSION_LENGTH = 5_000  # characters in one `expr`
MAX_DEPTH = 64  # operators inside one another, in one `expr`
MAX_NODES = 10_000  # operators, features and numbers in the whole model
MAX_PROVENANCE_DEPTH = 16
MAX_NAME_LENGTH = 48
