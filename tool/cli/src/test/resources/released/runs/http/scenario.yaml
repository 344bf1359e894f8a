contender: [pgjdbc, none]
baseline: pgjdbc
settings: equal
threads: [5, 20]
pool: [10]
delay: [0]
workload: echo
rounds: 3
turn: 2500ms
turns: 1
max-warmup: 8s
seed: 1354766648
