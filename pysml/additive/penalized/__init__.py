"""Penalized additive models (Wood 2017): bases, smoothness selection and inference."""
