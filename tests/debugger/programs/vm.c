/* A stack machine with a NaN box, which hobby.toml describes. It has two bugs, on purpose. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t Value;

#define TAG_MASK 0xffff000000000000
#define INT 0x7ffd000000000000
#define STRING 0xfffd000000000000
#define NIL 0x7ffc000000000001

struct {
    Value stack[256];
    int height;
} vm;

Value box_int(int32_t number) { return INT | number; /* A negative floods the tag. */ }
Value box_string(const char *text) { return STRING | (uintptr_t)text; }

Value box_double(double number) {
    Value value;
    memcpy(&value, &number, sizeof value);
    return value;
}

void push(Value value) {
    fprintf(stderr, "push %#018lx\n", value);
    vm.stack[vm.height++] = value;
}

Value add(Value a, Value b) {
    /* If either is a string, this takes both to be. */
    if ((a & TAG_MASK) == STRING || (b & TAG_MASK) == STRING)
        return box_int(*(char *)(a & ~TAG_MASK) + *(char *)(b & ~TAG_MASK));
    return box_int((int32_t)a + (int32_t)b);
}

int main(void) {
    push(box_double(1.5));
    push(NIL);
    push(box_int(-8));
    push(box_int(42));
    push(box_string("hello"));
    push(add(vm.stack[3], vm.stack[4]));
    return 0;
}
