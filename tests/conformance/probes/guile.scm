;; Prints the word of each expression on standard input, then its value.
(let next ((expression (read)))
  (unless (eof-object? expression)
    (catch 'numerical-overflow
      (lambda ()
        (let ((value (eval expression (current-module))))
          (format #t "~a ~s\n" (number->string (object-address value) 16) value)))
      (lambda _ (display "badarith\n")))
    (next (read))))
