"""Regular expressions for pysml's errors on input that e1071 rejects too."""

SINGLE_CLASS = "The response has only one class"
INFEASIBLE_NU = r"is infeasible for classes of sizes \S+ and \S+: it can be at most"
NO_ROWS = "The data are empty: there are no rows to fit"
NO_SUPPORT_VECTORS = "The model has no support vectors"

INVALID_INPUT_ERRORS = (
    SINGLE_CLASS,
    INFEASIBLE_NU,
    NO_ROWS,
    NO_SUPPORT_VECTORS,
    "No rows remain: each has a missing value",
    "a resample has no complete row to test on",
    r"The kernel values overflow\. Scale the data",
    "A single row cannot be scaled",
    r"Missing values \(NA\) in .*, and na_action is na_fail",
    "The factor .* has fewer than two levels",
    "has the new levels? .* The model was fitted with",
    r"cross = \d+ exceeds the number of rows",
    "cross must be 0, or from 2 to the number of rows",
)
