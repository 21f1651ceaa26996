"""What each compared quantity of readr means."""

DESCRIPTIONS = {
    "cells": "The text of each value in angle brackets, or NA, column by column.",
    "names": "The column names.",
    "types": "The type or class of each column.",
}
