baseline: pgjdbc
threads: [50]
pool: [4, 16]
delay: [0, 1ms, 5ms]
cores: [split]
rounds: 3
turn: 50ms
turns: 12
max-warmup: 60s
contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 74347221
workload: echo
