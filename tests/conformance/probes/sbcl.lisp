;; Prints the word of each expression on standard input, then its value and its size.
(setf sb-ext:*evaluator-mode* :interpret)

;; SBCL signals where IEEE 754 would give an infinity or a NaN. nanviz does so only for x / 0.
(sb-int:set-floating-point-modes :traps '(:divide-by-zero))

(defvar inf sb-ext:single-float-positive-infinity)
(defvar -inf (- inf))
(defvar nan (sb-kernel:make-single-float #x7fc00000))

;; nanviz has no ratios, and gives the nearest single-float. SBCL 2.2.9 can miss that by one place
;; if it is asked directly, as with 822663699539/9, so this goes by way of a double.
(defun without-ratio (number)
  (if (typep number 'ratio)
      (let ((single (float (float number 1d0) 1.0)))
        (assert (not (sb-ext:float-infinity-p single)))
        single)
      number))

;; 0.0 / 0.0 is an invalid operation, whose trap is masked above, so the zero is tested here.
(defun divide (left right)
  (assert (not (zerop right)))
  (without-ratio (/ left right)))

(defun spelled (value)
  (cond ((eq value t) "true")
        ((not (floatp value)) (prin1-to-string value))
        ((sb-ext:float-nan-p value) "nan")
        ((sb-ext:float-infinity-p value) (if (plusp value) "inf" "-inf"))
        (t (substitute #\e #\d (prin1-to-string value)))))

(loop for expression = (read *standard-input* nil :end)
      until (eq expression :end)
      do (handler-case
             (let ((value (eval expression)))
               (format t "~x ~a ~a~%"
                       (sb-kernel:get-lisp-obj-address value)
                       (spelled value)
                       (sb-ext:primitive-object-size value)))
           (error () (format t "badarith~%"))))
