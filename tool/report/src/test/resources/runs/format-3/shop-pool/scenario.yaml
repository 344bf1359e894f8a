baseline: shop
threads: [200]
pool: [1, 2, 5]
delay: [0]
rate: [150]
p99: 50ms
cores: [split]
rounds: 3
turn: 500ms
turns: 20
max-warmup: 6m
contender: [shop=../../examples/shop/target/shop.jar]
requests: ../../examples/shop/shop.http
param: ['product=int:1..2000', 'order=int:1..10000']
setup: '@setup.sql'
seed: 1617451332
