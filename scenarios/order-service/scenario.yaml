# An order service at a steady 2,000 requests a second: which stack has the lowest p99, and at what CPU?
contender: [spring-jdbc, spring-r2dbc, pgjdbc, vertx]
script: [product.sql@60, history.sql@24, checkout.sql@15, report.sql@1]
param: ['reference=uuid']
define: [products=10000, customers=20000]
setup: '@schema.sql'
teardown: drop schema pgduel_order_service cascade
allow-writes: true
rate: 2000
