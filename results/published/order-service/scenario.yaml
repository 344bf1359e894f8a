baseline: spring-jdbc
threads: [200]
pool: [10]
delay: [0]
rate: [2000]
cores: [split]
rounds: 3
turn: 500ms
turns: 30
max-warmup: 60s
contender: [spring-jdbc, spring-r2dbc, pgjdbc, vertx]
settings: equal
seed: 926160246
param: [reference=uuid]
allow-writes: true
script: [scripts/product.sql@1200, scripts/history.sql@499, scripts/checkout.sql@300, scripts/report.sql@1]
define: [products=10000, customers=20000]
setup: '@setup.sql'
teardown: '@teardown.sql'
