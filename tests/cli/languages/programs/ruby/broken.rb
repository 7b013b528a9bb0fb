BEGIN { puts 'ran' }
oops = )
