/* A heap of Forest Flame's vectors: garbage, then a = [1, 2], then b = [a, true]. */
#include <stdint.h>

#define VECTOR(start) ((uint64_t)(start) | 1)

uint64_t heap[32] = {0, 1, 14, 0, 2, 2, 4, 0, 2, 0, 7}, *next = heap + 11;
uint64_t stack[4], *sp = stack;

void stop(void) {}

int main(void) {
    heap[9] = VECTOR(heap + 3);
    *sp++ = 84;
    *sp++ = VECTOR(heap + 7);
    stop();
    heap[9] += 8;
    heap[7] = 1;
    stop();
    return 0;
}
