# The debugger stops in rb_obj_id, with the array as its argument.
cycle = [1]
cycle << cycle
["hello", "b" * 24, 1e300, 2**64, -(2**70 + 5), -(2**200 + 7), [1, nil, 1.5], cycle, {}].object_id
