contender: ['pgjdbc=pgjdbc@42.2.5,stack=mvc,shared=true,prepareThreshold=0', 'pgadba,stack=mvc', 'pgjdbc-pooled=pgjdbc@42.2.5,stack=mvc,maximumPoolSize=10,prepareThreshold=0']
baseline: pgjdbc
settings: shipped
threads: [5, 10, 20, 30, 40, 50]
delay: [0]
workload: echo
rounds: 5
turn: 2500ms
turns: 4
max-warmup: 180s
seed: 698303384
pg-version: '10.5'
