/* Words that hold a string, a shifted float, an offset, or an address divided by 8. */
#include <stdint.h>

struct { char memory[64]; } vm = {"........owned"};
uint64_t mjs[] = {0xfff6000000696802, 0xfff7006f6c6c6568, 0xfff8000000000008, 0xfff5000000000000};
uint32_t micropython[] = {0xc0400002, 85};

uint32_t cells[] = {0, 0, 1 << 1, 2 << 1 | 1, 2 << 1, 3 << 1}; /* (1 2 . 3), from the second cell */
uint32_t compressed = 1 << 1 | 1;

struct { uint64_t car, cdr; } pair = {4 << 1, 5 << 1};
uint64_t scaled;

void stop(void) {}

int main(void) {
    scaled = (uintptr_t)&pair >> 3 | 1ull << 63;
    stop();
    return 0;
}
