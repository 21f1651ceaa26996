"""What each compared quantity of mlbench means."""

DESCRIPTIONS = {
    "points": "The simulated inputs, with a row for each point.",
    "first_column": "The first input of each point.",
    "last_column": "The last input of each point.",
    "response": "The response of a regression problem.",
    "classes": "The class of each point.",
    "class_levels": "The levels of the factor of classes.",
    "names": "The column names that `as.data.frame` gives.",
}
