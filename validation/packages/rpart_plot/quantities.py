"""What each compared quantity of a tree's plot or rules means."""

DESCRIPTIONS = {
    "node_labels": "The text in and under the box of each node, before any line is wrapped.",
    "conditions": "The condition at each split or, for types 3 to 5, on the branch to each node.",
    "cells": "The cells of the table of rules, column by column and without padding.",
    "column_names": "The names of the columns of the table of rules.",
    "leaf_numbers": "The node number of each rule's leaf, in the order of the rules.",
    "rules_text": "The printed rules. Trailing spaces are not compared.",
}
