# An order service at a steady 2,000 requests a second: which stack has the lowest p99, and at what CPU?
contender: [spring-jdbc, spring-r2dbc, pgjdbc, vertx]
script: [product.sql@1200, history.sql@499, checkout.sql@300, report.sql@1]
param: ['reference=uuid']
define: [products=10000, customers=20000]
setup: '@schema.sql'
teardown: '@teardown.sql'
allow-writes: true
rate: 2000
