-- Prints the tag and the value of each expression on standard input, as one word of 128 bits.
-- They are read from a table's array part, through this process's view of its own memory.
local ARRAY_POINTER = 16 -- Its offset in a table.
local memory = assert(io.open("/proc/self/mem", "rb"))
memory:setvbuf("no")

local function peek(address, form)
  memory:seek("set", address)
  return string.unpack(form, memory:read(string.packsize(form)))
end

for line in io.lines() do
  local value = assert(load("return " .. line))()
  local holder = { value, 0 }
  local slots = peek(tonumber(string.format("%p", holder)) + ARRAY_POINTER, "<i8")
  local payload, tag = peek(slots, "<i8B")
  -- nil and the bools leave whatever was there before.
  if value == nil or type(value) == "boolean" then payload = 0 end
  print(string.format("%02x%016x", tag, payload))
end
