contender: [spring-jdbc, spring-r2dbc, pgjdbc, vertx]
settings: equal
seed: 1744066494
baseline: spring-jdbc
threads: [200]
pool: [10]
delay: [0]
rate: [2000]
param: [reference=uuid]
allow-writes: true
script: [scripts/product.sql@60, scripts/history.sql@24, scripts/checkout.sql@15, scripts/report.sql@1]
define: [products=10000, customers=20000]
setup: '@setup.sql'
teardown: '@teardown.sql'
cores: [split]
rounds: 3
turn: 5s
turns: 2
max-warmup: 60s
