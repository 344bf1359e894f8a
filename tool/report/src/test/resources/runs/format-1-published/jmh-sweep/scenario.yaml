contender: [pgjdbc, pgjdbc-virtual, r2dbc, vertx, vertx-pipelined]
baseline: pgjdbc
settings: equal
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
workload: echo
precision: 3%
max-rounds: 10
turn: 320ms
turns: 10
max-warmup: 60s
seed: 1194407800
