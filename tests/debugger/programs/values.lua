-- The debugger stops in lua_getfenv, with these values at the base of the stack.
local cycle = {}
cycle[1] = cycle
debug.getfenv("hello", string.rep("long ", 4), {10, 20, 30}, cycle, 1.5, print)
