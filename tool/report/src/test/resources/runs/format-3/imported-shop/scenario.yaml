contender: [spring-jdbc, spring-r2dbc, vertx]
settings: equal
seed: 20171332
baseline: spring-jdbc
threads: [200]
delay: [0]
rate: [458]
p99: 20ms
param: ['product_id=csv:../../../examples/imported-shop/select-product.csv', 'order_line_count,customer_id,first,order_id,order_id_2,order_id_3,order_id_4,order_id_5=csv:../../../examples/imported-shop/select-orders.csv', 'product_id_2=csv:../../../examples/imported-shop/select-product-2.csv', 'customer_id_2=csv:../../../examples/imported-shop/select-customer.csv', 'product_count,customer_id_3,product_id_3,product_id_4,product_id_5,product_id_6,placed_at,status,version,quantity,quantity_2,quantity_3,quantity_4,name,price,sold,name_2,price_2,sold_2,name_3,price_3,sold_3,name_4,price_4,sold_4=csv:../../../examples/imported-shop/insert-orders.csv', 'call_number=sequence:0', 'orders_id_2,customer_id_4,placed_at_2,status_2=csv:../../../examples/imported-shop/update-orders.csv', 'parcel_count,orders_id_3,address,grams,grams_2,grams_3,customer_id_5,placed_at_3,status_3=csv:../../../examples/imported-shop/insert-shipment.csv', new_parcel_id=uuid, new_parcel_id_2=uuid, new_parcel_id_3=uuid, 'customer_id_6,email,name_5,preferences=csv:../../../examples/imported-shop/update-customer.csv', 'name_6,preferences_2,version_16=csv:../../../examples/imported-shop/insert-customer.csv', new_customer_id=uuid, 'new_customer_email=text:34', 'product_count_2,customer_id_8,product_id_7,product_id_8,product_id_9,product_id_10,placed_at_4,status_4,version_17,quantity_5,quantity_6,quantity_7,quantity_8,name_7,price_5,sold_5,name_8,price_6,sold_6,name_9,price_7,sold_7,name_10,price_8,sold_8=csv:../../../examples/imported-shop/insert-orders-customer.csv', 'product_count_3,product_count_4,customer_id_9,product_id_11,product_id_12,product_id_13,product_id_14,placed_at_5,status_5,version_26,quantity_9,quantity_10,quantity_11,quantity_12,name_11,price_9,sold_9,name_12,price_10,sold_10,name_13,price_11,sold_11=csv:../../../examples/imported-shop/insert-orders-rollback.csv', 'orders_id_6=csv:../../../examples/imported-shop/select-orders-2.csv', 'parcel_count_2,orders_id_7,address_2,grams_4,grams_5,grams_6=csv:../../../examples/imported-shop/insert-shipment-orders.csv', new_parcel_id_4=uuid, new_parcel_id_5=uuid, new_parcel_id_6=uuid]
allow-writes: true
script: [scripts/select-product.sql@2978, scripts/select-orders.sql@1527, scripts/select-product-2.sql@1509, scripts/select-customer.sql@1503, scripts/insert-orders.sql@1064, scripts/update-orders.sql@482, scripts/insert-shipment.sql@368, scripts/update-customer.sql@296, scripts/insert-customer.sql@208, scripts/insert-orders-customer.sql@23, scripts/insert-orders-rollback.sql@18, scripts/select-orders-2.sql@15, scripts/insert-shipment-orders.sql@9]
define: [keys_per_call=1]
setup: '@setup.sql'
cores: [split]
rounds: 3
turn: 100ms
turns: 20
max-warmup: 60s
