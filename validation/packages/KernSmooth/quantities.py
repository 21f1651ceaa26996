"""What each quantity of a binned kernel smoother means."""

DESCRIPTIONS = {
    "grid": "The equally spaced points at which the curve is estimated.",
    "estimates": "The regression function, derivative or density at each grid point.",
    "bandwidth": "The selected bandwidth, relative to itself.",
}
