/* Words in every sort of C type, and objects as clox and the classic box lay them out. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t Value;
typedef Value Alias;
typedef struct { uint64_t bits; } Wrapped;
typedef union { double number; uint64_t bits; } Either;
typedef struct { union { int64_t i; double n; } value; uint8_t tag; } Tagged;

typedef struct {
    uint32_t type;
    uint8_t is_marked;
    void *next;
    int length;
    const char *chars;
} CloxString;

typedef struct {
    uint32_t type;
    uint8_t is_marked;
    void *next, *function, **upvalues;
    int count;
} CloxClosure;

#define INT_42 0x7ff900000000002a
#define CLOX(object) (0xfffc000000000000 | (uintptr_t)(object))
#define CLASSIC(tag, address) (0x7ff8000000000000 | (uint64_t)(tag) << 48 | (uintptr_t)(address))

const Alias alias = INT_42;
Wrapped wrapped = {INT_42};
Either either = {.bits = INT_42};
Tagged tagged = {{42}, 3};
float narrow = 1.5f;
float narrows[4];
Value grid[2][3] = {{INT_42, 0, 0}, {0, 0, INT_42}};
struct { uint64_t payload : 48, tag : 16; } fields = {42, 0x7ff9};
int calls;

CloxString hello = {6, 0, NULL, 5, "hello"};
CloxString wild = {6, 0, NULL, 0x7fffffff, "hello"};
CloxClosure closure = {2};
uint64_t two_to_the_64[] = {2, 0, 1};
Value clox[5], classic[4];

int count_call(void) { return ++calls; }

__attribute__((noinline)) void stop(Wrapped in_struct, double in_double, Value *pointer) {
    __asm__ volatile("");
}

int main(void) {
    char *endless = malloc(1 << 20);
    memset(endless, 'x', 1 << 20);
    Value objects[] = {CLOX(&hello), CLOX(&wild), CLOX(&closure), CLOX(0x12340), 0x7ffc000000000003};
    memcpy(clox, objects, sizeof objects);
    classic[0] = CLASSIC(2, "caf\xc3\xa9 \x1b[31m\xff");
    classic[1] = CLASSIC(2, endless);
    classic[2] = CLASSIC(3, two_to_the_64);
    classic[3] = CLASSIC(2, 0x12340);
    stop(wrapped, 1.5, clox);
    return 0;
}
