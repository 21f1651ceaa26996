"""What each compared quantity of ROCR means. The values of several runs are concatenated."""

DESCRIPTIONS = {
    "cutoffs": "Infinity, and the distinct scores in descending order.",
    "true_positives": "The number of positive rows whose score reaches each cutoff.",
    "false_positives": "The number of negative rows whose score reaches each cutoff.",
    "negative_counts": "The numbers of true and of false negatives at each cutoff.",
    "predicted_counts": "The numbers of positive and of negative predictions at each cutoff.",
    "class_sizes": "The numbers of negative and of positive rows.",
    "class_order": "The negative and the positive class.",
    "ordinates": "The values of `measure`.",
    "abscissas": "The values of `x.measure`.",
    "point_counts": "The number of values in each run.",
    "printed": "The printed object.",
}
