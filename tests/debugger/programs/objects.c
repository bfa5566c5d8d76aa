/* A VM in the manner of clox, which objects.toml describes, stopped with a stack of objects. */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t Value;
typedef enum { OBJ_CLOSURE = 1, OBJ_FUNCTION, OBJ_STRING, OBJ_LIST } ObjType;

typedef struct Obj {
    ObjType type;
    bool isMarked;
    struct Obj *next;
} Obj;

typedef struct {
    Obj obj;
    int length;
    uint32_t hash;
    char chars[];
} ObjString;

typedef struct {
    Obj obj;
    int16_t arity;
    unsigned variadic : 1, depth : 5;
    ObjString *name;
    double cost;
    char file[8];
} ObjFunction;

typedef struct {
    Obj obj;
    ObjFunction *function;
    int capturedCount;
    Value captured[];
} ObjClosure;

typedef struct {
    Obj obj;
    struct { int capacity, count; Value *values; } items;
    union { float ratio; void *owner; };
} ObjList;

#define INT(n) (0x7ffd000000000000 | (uint32_t)(n))
#define OBJ(object) (0xfffc000000000000 | (uintptr_t)(object))

Value stack[16], *sp = stack;
ObjString *hello;

void *make(ObjType type, size_t size) {
    Obj *object = calloc(1, size);
    object->type = type;
    return object;
}

ObjString *string(const char *text) {
    ObjString *made = make(OBJ_STRING, sizeof *made + strlen(text) + 1);
    made->length = strlen(text);
    strcpy(made->chars, text);
    return made;
}

Value pop(void) { return *--sp; }
void *idle(void *nothing) { return nothing; }

Value pop_twice(void) {
    pthread_t thread;
    pop();
    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
    return pop();
}

long height(void) { return INT(sp - stack); }
void stop(void) {}

int main(void) {
    hello = string("hello, wide world");
    ObjFunction *function = make(OBJ_FUNCTION, sizeof *function);
    *function = (ObjFunction){function->obj, -2, 1, 17, string("f"), 0.5, "a.lox"};
    ObjClosure *closure = make(OBJ_CLOSURE, sizeof *closure + 2 * sizeof(Value));
    closure->function = function;
    closure->capturedCount = 2;
    closure->captured[0] = INT(-8);
    closure->captured[1] = OBJ(closure);
    ObjList *list = make(OBJ_LIST, sizeof *list);
    list->items.count = 2;
    list->items.values = stack;
    Value values[] = {INT(42), OBJ(hello), OBJ(closure), OBJ(list), OBJ(hello->chars + 3),
                      OBJ(hello->chars + 8), (uintptr_t)hello, INT(1), INT(2)};
    memcpy(stack, values, sizeof values);
    sp += sizeof values / sizeof *values;
    stop();
    pop_twice();
    height();
    return 0;
}
