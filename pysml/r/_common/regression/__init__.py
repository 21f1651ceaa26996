"""Components that `lm`, `glm` and both `gam` functions share."""
