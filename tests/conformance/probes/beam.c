/* An ERL_NIF_TERM is the term's own word. */
#include <erl_nif.h>

static ERL_NIF_TERM word(ErlNifEnv *env, int argc, const ERL_NIF_TERM argv[]) {
  return enif_make_uint64(env, argv[0]);
}

static ErlNifFunc functions[] = {{"word", 1, word}};
ERL_NIF_INIT(beam, functions, NULL, NULL, NULL, NULL)
