/* Two small collectors, with the bugs that real ones have had.
 *
 *     collector compact|copy BUG
 *
 * prints a heap, a line of equals signs, the heap after the collection, another such line, and
 * the address of the first word that the bug spoiled: 0 for a root, and nothing for no bug.
 * `compact` has Forest Flame's objects and printer, and `copy` has Garter's.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t word;
enum { NIL = 1, FALSE = 3, TRUE = 7, ROOTS = 3 };

static _Alignas(16) word from[64], to[64];
static word roots[ROOTS], *top = from, *spoiled;
static const char *bug;

#define BUG(name) (strcmp(bug, name) == 0)
#define OBJECT(pointer) ((word *)((pointer) & ~7ul))
#define NEW(tag, ...) new (tag, (word[]){__VA_ARGS__}, sizeof((word[]){__VA_ARGS__}))

static word new(word tag, const word *words, size_t size) {
    word *object = memcpy(top, words, size);
    top += size / sizeof(word);
    return (word)object + tag;
}

/* Whether to go wrong here. Each bug strikes once. */
static int strikes(const char *name, word *place) {
    if (!BUG(name) || spoiled) return 0;
    spoiled = place;
    return 1;
}

/* Sliding mark-compact. A vector is a word for the collector, a raw length, and its items. */

static int is_vector(word value) { return (value & 1) && value > TRUE; }

static void mark(word value) {
    word *vector = OBJECT(value);
    if (!is_vector(value) || vector[0]) return;
    vector[0] = 1;
    for (word i = 0; i < vector[1]; i++) mark(vector[2 + i]);
}

/* `later` is where the slot will be once its own vector has moved. */
static void update(word *slot, word *later) {
    if (*slot == TRUE && strikes("boolean-followed", later)) *slot = NIL;
    if (!is_vector(*slot)) return;
    word *target = OBJECT(OBJECT(*slot)[0]);
    if (target != OBJECT(*slot) && later != slot && strikes("not-updated", later)) return;
    *slot = strikes("tag-in-words", later) ? (word)(target + 1) : (word)target + 1;
}

static void compact(void) {
    word *vector, *next, *free = from;
    for (int i = 0; i < ROOTS; i++) mark(roots[i]);
    for (vector = from; vector < top; vector += 2 + vector[1])
        for (word i = 0; i < vector[1] && BUG("children-of-garbage"); i++) mark(vector[2 + i]);
    for (vector = from; vector < top; vector += 2 + vector[1]) {
        if (!vector[0]) continue;
        if (vector[2] == 666) strikes("children-of-garbage", free);
        vector[0] = (word)free | 1;
        free += 2 + vector[1];
    }
    for (vector = from; vector < top; vector += 2 + vector[1])
        for (word i = 2; vector[0] && i < 2 + vector[1]; i++)
            update(vector + i, OBJECT(vector[0]) + i);
    for (int i = 0; i < ROOTS; i++) update(roots + i, roots + i);
    for (vector = from; vector < top; vector = next) {
        word *target = OBJECT(vector[0]), size = 2 + vector[1];
        next = vector + size;
        if (!target) continue;
        if (target[1] < vector[1] && strikes("size-at-destination", target + 2 + target[1]))
            size = 2 + target[1];
        memmove(target, vector, size * sizeof(word));
        strikes("never-cleared", target);
        if (target + size <= vector && strikes("cleared-at-source", target)) vector[0] = 0;
        else if (!BUG("never-cleared")) target[0] = 0;
    }
    top = free;
}

static void print_forest_flame(void) {
    puts("STACK:\n-----------------------------------------");
    for (int i = 0; i < ROOTS; i++) printf("%p: %#018lx\n", (void *)(to + 9 - i), roots[i]);
    puts("-----------------------------------------\nHEAP:");
    for (word *at = from; at < top; at++) printf("%p: %#018lx\n", (void *)at, *at);
}

static void run_compact(void) {
    word first = NEW(1, 0, 2, 20, NIL);
    word orphan = NEW(1, 0, 1, 666);
    NEW(1, 0, 3, orphan, FALSE, 40);
    word wide = NEW(1, 0, 2, TRUE, 60), shared = NEW(1, 0, 1, 80);
    word last = NEW(1, 0, 3, shared, wide, shared);
    OBJECT(first)[3] = last;
    roots[0] = first, roots[1] = 100, roots[2] = shared;
    print_forest_flame();
    compact();
    puts("====");
    print_forest_flame();
}

/* Copying, depth first. A tuple (001) is a tagged length and its items. A closure (101) is an
 * arity, code, a tagged count and its captures. A forwarding word (011) replaces the first. */

static void copy(word *slot) {
    word tag = *slot & 7, *old = OBJECT(*slot), *fresh = top;
    if ((tag != 1 && tag != 5) || *slot == NIL) return;
    int in_to_space = old[0] >= (word)to && old[0] < (word)(to + 64);
    if (in_to_space && !(old[0] & 1) && strikes("int-taken-for-forwarding", slot)) {
        *slot = old[0];
        return;
    }
    if ((old[0] & 7) == 3) {
        word *moved = OBJECT(old[0]);
        *slot = strikes("second-reference-nil", slot) ? NIL : (word)moved + tag;
        if (strikes("wrong-tag", slot)) *slot ^= 4;
        return;
    }
    word first = tag == 1 ? 1 : 3, end = first + old[first - 1] / 2, size = (end + 1) & ~1ul;
    top += size;
    if (strikes("free-advanced-twice", top)) top += size;
    memcpy(fresh, old, size * sizeof(word));
    if (!BUG("no-forwarding")) old[0] = (word)fresh + 3;
    else if (old[1] == 80 && old[3]++) strikes("no-forwarding", slot);
    if (tag == 5 && strikes("forwarded-before-copying", fresh)) fresh[0] = old[0];
    if (tag == 5 && strikes("code-traced", fresh + 1)) fresh[1] = (word)top + 1;
    if (tag == 5 && strikes("count-untagged", fresh + 2)) fresh[2] /= 2;
    *slot = (word)fresh + tag;
    if (strikes("forwarding-over-root", slot)) *slot = old[0];
    if (tag == 5 && strikes("tag-dropped", slot)) *slot -= tag;
    if (tag == 5 && strikes("slot-not-updated", slot)) *slot = (word)old + tag;
    for (word i = first; i < end; i++) copy(fresh + i);
}

static void print_garter(word *start) {
    printf("roots: %#lx %#lx %#lx\n", roots[0], roots[1], roots[2]);
    for (word *at = start; at < top; at++)
        printf("  %d/%p: %p (%ld)\n", (int)(at - start), (void *)at, (void *)*at, (long)*at);
}

static void run_copy(void) {
    word shared = NEW(1, 4, 80, NIL, 0);
    NEW(1, 2, shared);
    word closure = NEW(5, (word)(to + 2), 0x401c21, 2, shared);
    roots[0] = NEW(1, 6, closure, shared, 20), roots[1] = 100, roots[2] = 0;
    print_garter(from);
    top = to;
    for (int i = 0; i < ROOTS; i++) copy(roots + i);
    if (strikes("root-not-set", roots + 2)) roots[2] = 0xdeadbeef;
    puts("====");
    print_garter(to);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    bug = arguments[2];
    (strcmp(arguments[1], "compact") == 0 ? run_compact : run_copy)();
    puts("====");
    if (spoiled) printf("%#lx\n", spoiled >= roots && spoiled < roots + ROOTS ? 0 : (word)spoiled);
    return 0;
}
