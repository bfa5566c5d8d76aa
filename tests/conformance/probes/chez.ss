;; Prints the word of each expression on standard input, then its value and its size.
(load-shared-object "libc.so.6")

;; memmove returns its first argument, and so turns a value into a number with the same bits.
(define memmove (foreign-procedure "memmove" (ptr ptr size_t) uptr))

(let next ([expression (read)])
  (unless (eof-object? expression)
    (guard (problem [(violation? problem) (display "badarith\n")])
      (let ([value (interpret expression)])
        (printf "~x ~s ~a\n" (memmove value value 0) value (compute-size value))))
    (next (read))))
