#!/usr/bin/env ruby
require 'set'
require 'prime'
n = gets.to_i
puts Set[n * (n + 1) / 2].first
puts "#{gets.chomp.chars.reverse.join.reverse} é"
