contender: [pgjdbc, pgjdbc-queued, pgjdbc-virtual, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 2140436966
baseline: pgjdbc
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
workload: echo
cores: [split, shared]
rounds: 4
turn: 25ms
turns: 28
max-warmup: 60s
