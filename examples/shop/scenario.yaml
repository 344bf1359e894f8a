# What does the example shop need for 150 requests a second? Build it first: mvn -f examples/shop package
contender: target/shop.jar
setup: '@dump.sql'
requests: shop.http
param: ['product=int:1..2000', 'order=int:1..10000']
rate: 150
