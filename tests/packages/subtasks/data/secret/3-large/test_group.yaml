max_score: 50
score_aggregation: sum
output_validator_args: [halves]
