puts Array.new(1000) { 'x' * 1_000_000 }.size
