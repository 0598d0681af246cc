"""Single items: ogives, dichotomizations, named models, thresholds, matching and joining."""
