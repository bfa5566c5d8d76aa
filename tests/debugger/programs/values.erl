%% The debugger stops in make_hash, with the tuple as its argument.
-module(values).
-export([start/0]).

start() ->
    Long = binary:copy(<<"ab">>, 40),
    Term = {1.5, 1 bsl 64, -(1 bsl 70) - 5, [1, 2], [1 | 2], <<"hello">>, Long, #{}, make_ref()},
    halt(apply(erlang, phash, [Term, 1])).
