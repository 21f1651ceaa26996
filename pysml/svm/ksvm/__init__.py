"""SVMs on arrays, with the kernels, class order and resampling of kernlab's `ksvm`."""
