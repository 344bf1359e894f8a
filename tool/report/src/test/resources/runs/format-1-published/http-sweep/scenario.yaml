contender: ['pgjdbc-mvc=pgjdbc,stack=mvc', pgjdbc, r2dbc, vertx, none]
baseline: pgjdbc-mvc
settings: equal
threads: [5, 10, 20, 30, 40, 50]
pool: [10]
delay: [0]
workload: echo
flame: true
rounds: 3
turn: 2500ms
turns: 2
max-warmup: 180s
seed: 1365412209
