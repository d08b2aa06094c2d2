"""From any rig to a `Motion`: repairs, the body and its limbs, the rate, and the features."""
