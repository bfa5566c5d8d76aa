# Prints the word of each expression on standard input, then its value and its size.
require "fiddle"
require "objspace"

STDIN.each_line do |line|
  value = eval(line)
  puts "%016x %s %d" % [Fiddle.dlwrap(value) % 2**64, value.inspect, ObjectSpace.memsize_of(value)]
end
