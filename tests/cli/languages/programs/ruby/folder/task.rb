require_relative 'lib/sums'
require './words'
puts up_to(gets.to_i), marked(gets.chomp)
