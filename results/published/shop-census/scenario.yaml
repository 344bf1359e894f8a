baseline: shop
threads: [200]
delay: [0]
rate: [150]
cores: [split]
quick: true
turn: 1s
turns: 1
max-warmup: 0
contender: [shop=../../examples/shop/target/shop.jar]
requests: ../../examples/shop/shop.http
param: ['product=int:1..2000', 'order=int:1..10000']
setup: '@../../examples/shop/dump.sql'
seed: 596848624
