/* Prints a value's word and, for a float, its value and its size. */
#include <caml/mlvalues.h>
#include <stdio.h>

value show(value v) {
  printf("%016lx", (unsigned long)v);
  if (Is_block(v) && Tag_val(v) == Double_tag)
    printf(" %.17g %lu", Double_val(v), (unsigned long)(8 * (Wosize_val(v) + 1)));
  printf("\n");
  fflush(stdout);
  return Val_unit;
}
