contender: [spring-jdbc, spring-r2dbc, pgjdbc, vertx]
settings: equal
seed: 788166593
baseline: spring-jdbc
threads: [200]
pool: [10]
delay: [0]
rate: [2000]
param: [reference=uuid]
allow-writes: true
script: [scripts/product.sql@1200, scripts/history.sql@499, scripts/checkout.sql@300, scripts/report.sql@1]
define: [products=10000, customers=20000]
setup: '@setup.sql'
teardown: '@teardown.sql'
cores: [split]
rounds: 3
turn: 100ms
turns: 100
max-warmup: 60s
