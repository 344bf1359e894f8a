baseline: shop
threads: [200]
delay: [1ms]
rate: [150]
p99: 30ms
cores: [split]
turn: 500ms
turns: 20
max-warmup: 6m
contender: [shop=../../../examples/shop/target/shop.jar]
requests: ../../../examples/shop/shop.http
param: ['product=int:1..2000', 'order=int:1..10000']
setup: '@../../../examples/shop/dump.sql'
seed: 600641386
