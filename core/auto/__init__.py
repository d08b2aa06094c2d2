"""The default method: actions by merging stationary classes, then moves inside them by GP-HSMM."""
