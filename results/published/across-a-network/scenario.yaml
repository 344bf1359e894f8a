baseline: pgjdbc
threads: [50]
pool: [4, 16]
delay: [0, 1ms, 5ms]
cores: [split]
rounds: 5
turn: 50ms
turns: 8
max-warmup: 60s
contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 2086791546
workload: echo
