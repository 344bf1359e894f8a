baseline: pgjdbc
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
cores: [split]
rounds: 5
turn: 50ms
turns: 8
max-warmup: 60s
contender: [pgjdbc, pgjdbc-queued, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 2084678580
workload: echo
