baseline: pgjdbc
threads: [5, 10, 20, 30, 40, 50]
delay: [0]
cores: [split]
rounds: 3
turn: 100ms
turns: 12
max-warmup: 3m
pg-version: '10.5'
contender: ['pgjdbc=pgjdbc@42.2.5,stack=mvc,shared=true,prepareThreshold=0', 'pgadba,stack=mvc', 'pgjdbc-pooled=pgjdbc@42.2.5,stack=mvc,maximumPoolSize=10,prepareThreshold=0']
settings: shipped
seed: 1029670814
workload: echo
