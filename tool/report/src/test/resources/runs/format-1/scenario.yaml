contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
baseline: pgjdbc
settings: equal
threads: [50]
pool: [4]
delay: [1ms, 5ms]
workload: echo
rounds: 3
turn: 320ms
turns: 2
max-warmup: 60s
seed: 548313022
