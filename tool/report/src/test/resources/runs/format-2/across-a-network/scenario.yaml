contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 1985516679
baseline: pgjdbc
threads: [50]
pool: [4, 16]
delay: [0, 1ms, 5ms]
workload: echo
cores: [split]
rounds: 3
turn: 20ms
turns: 30
max-warmup: 60s
