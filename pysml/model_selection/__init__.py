"""Stratified resampling, predictor filters and selection rules, with R's random draws."""
