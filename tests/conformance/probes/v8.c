/* A Node addon. A napi_value points at a slot that holds the word. The functions are
   declared here so that Node's headers need not be installed. */
#include <stddef.h>
#include <stdint.h>

typedef void *handle;
int napi_get_cb_info(handle env, handle call, size_t *count, handle *args, handle *, void **);
int napi_create_bigint_uint64(handle env, uint64_t value, handle *result);
int napi_create_function(handle env, const char *name, size_t length,
                         handle (*function)(handle, handle), void *data, handle *result);

static handle word(handle env, handle call) {
  size_t count = 1;
  handle argument, result;
  napi_get_cb_info(env, call, &count, &argument, NULL, NULL);
  napi_create_bigint_uint64(env, *(uint64_t *)argument, &result);
  return result;
}

handle napi_register_module_v1(handle env, handle exports) {
  handle function;
  napi_create_function(env, "word", 4, word, NULL, &function);
  return function;
}
