name: Thirds
validator_flags: float_tolerance 1e-4
limits:
  memory: 64
  time_multiplier: 2
  time_safety_margin: 1.5
