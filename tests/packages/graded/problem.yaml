name: Graded
type: scoring
