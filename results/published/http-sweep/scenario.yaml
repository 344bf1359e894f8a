baseline: pgjdbc-mvc
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
cores: [split]
rounds: 3
turn: 100ms
turns: 12
max-warmup: 3m
contender: ['pgjdbc-mvc=pgjdbc,stack=mvc', pgjdbc, r2dbc, vertx, none]
settings: equal
seed: 949715491
workload: echo
