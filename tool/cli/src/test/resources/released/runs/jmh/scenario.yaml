contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
baseline: pgjdbc
settings: equal
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
workload: echo
rounds: 3
turn: 320ms
turns: 4
max-warmup: 60s
seed: 217772486
