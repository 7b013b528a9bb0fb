text = ''
10_000.times { text += 'abcdefghij' }
n = gets.to_i
puts n * (n + 1) / 2, "#{gets.chomp} é"
