problem_format_version: 2025-09
name: Relay
uuid: 5c0f6d1e-7a52-4b1c-a3d4-000000000003
type: multi-pass
limits:
  time_limit: 1
  memory: 256
