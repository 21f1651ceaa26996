"""Distances, clustering and principal components, with R's treatment of ties."""
