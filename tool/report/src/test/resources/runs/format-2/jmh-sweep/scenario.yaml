contender: [pgjdbc, pgjdbc-queued, pgjdbc-virtual, r2dbc, vertx, vertx-pipelined]
settings: equal
seed: 645022745
baseline: pgjdbc
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
workload: echo
cores: [split, shared]
precision: 2%
max-rounds: 4
turn: 20ms
turns: 30
max-warmup: 60s
