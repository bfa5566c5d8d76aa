-- Prints the word of each expression on standard input, read from a table's array part.
local ffi = require("ffi")
local ARRAY_POINTER = 16 -- Its offset in a GC64 table.

for line in io.lines() do
  local holder = { assert(loadstring("return " .. line))(), 0 }
  local address = tonumber(string.format("%p", holder))
  local slots = ffi.cast("uint64_t **", address + ARRAY_POINTER)[0]
  print(bit.tohex(slots[1], 16))
end
