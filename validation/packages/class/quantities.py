"""What each quantity of a nearest-neighbour classification means."""

DESCRIPTIONS = {
    "classes": "The predicted class of each row, with ties broken by the random number generator.",
    "class_levels": "The levels of the predicted factor.",
    "vote_proportions": "The winning class's proportion of the votes, for each row.",
}
