"""The translation of the tidyverse to pandas. Importing a module enters its rules."""
