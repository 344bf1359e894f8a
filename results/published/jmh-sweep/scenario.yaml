baseline: pgjdbc
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
cores: [split, shared]
rounds: 3
turn: 50ms
turns: 12
max-warmup: 60s
contender: [pgjdbc, pgjdbc-queued, pgjdbc-virtual, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 61572788
workload: echo
