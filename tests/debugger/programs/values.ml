(* The debugger stops in caml_obj_dup, with the tuple as its argument. *)
external copy : 'a -> 'a = "caml_obj_dup"

let () = ignore (copy ("hello", "aaaaaaaa", "", 1.5, [| 1.5; 2.5 |], (1, "b"), 7L, print_string))
