%% Prints the word of each expression on standard input, then its value and its size.
-module(beam).
-export([main/0, word/1]).

main() ->
    ok = erlang:load_nif("./beam", 0),
    each_line(io:get_line("")).

word(_) -> erlang:nif_error(not_loaded).

each_line(eof) ->
    halt();
each_line(Line) ->
    {ok, Tokens, _} = erl_scan:string(Line ++ "."),
    {ok, [Expression]} = erl_parse:parse_exprs(Tokens),
    try erl_eval:expr(Expression, []) of
        {value, Value, _} ->
            io:format("~16.16.0b ~w ~b~n", [word(Value), Value, 8 * erts_debug:flat_size(Value)])
    catch
        error:badarith -> io:format("badarith~n")
    end,
    each_line(io:get_line("")).
