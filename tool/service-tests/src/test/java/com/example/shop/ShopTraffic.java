package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.shop.Entities.Customer;
import com.example.shop.Entities.OrderLine;
import com.example.shop.Entities.Parcel;
import com.example.shop.Entities.Purchase;
import com.example.shop.Entities.Shipment;
import com.example.shop.Shop.Customers;
import com.example.shop.Shop.Products;
import com.example.shop.Shop.Purchases;
import com.example.shop.Shop.Shipments;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Gives the example shop's entities more kinds of traffic than its routes do, for a log that is worth importing. */
public class ShopTraffic {
    private static final int THREADS = 6;

    private final Customers customers;
    private final Products products;
    private final Purchases purchases;
    private final Shipments shipments;
    private final TransactionTemplate writing;
    private final TransactionTemplate reading;

    ShopTraffic(
            Customers customers,
            Products products,
            Purchases purchases,
            Shipments shipments,
            PlatformTransactionManager transactions) {
        this.customers = customers;
        this.products = products;
        this.purchases = purchases;
        this.shipments = shipments;
        writing = new TransactionTemplate(transactions);
        reading = new TransactionTemplate(transactions);
        reading.setReadOnly(true);
    }

    /** Takes a JDBC URL with its login, how many requests to serve, and how many a second. */
    public static void main(String... arguments) throws Exception {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Shop.class, ShopTraffic.class)
                .properties(
                        "spring.datasource.url=" + arguments[0],
                        "spring.autoconfigure.exclude=org.springframework.boot.r2dbc.autoconfigure.R2dbcAutoConfiguration",
                        "logging.level.root=error",
                        "spring.main.banner-mode=off")
                .run()) {
            ShopTraffic shop = context.getBean(ShopTraffic.class);
            ExecutorService threads = Executors.newFixedThreadPool(THREADS);
            List<Future<?>> served = new ArrayList<>();
            long start = System.nanoTime();
            for (int request = 0; request < Integer.parseInt(arguments[1]); request++) {
                SplittableRandom random = new SplittableRandom(request);
                LockSupport.parkNanos(
                        start + request * 1_000_000_000L / Integer.parseInt(arguments[2]) - System.nanoTime());
                served.add(threads.submit(() -> shop.serve(random)));
            }
            threads.shutdown();
            for (Future<?> each : served) {
                each.get(2, TimeUnit.MINUTES);
            }
        }
    }

    private void serve(SplittableRandom random) {
        UUID customer = customer(random);
        int choice = random.nextInt(100);
        try {
            if (choice < 30) {
                var unused = products.findById(product(random)).orElseThrow();
            } else if (choice < 45) {
                products.findAllById(Stream.generate(() -> product(random))
                        .limit(random.nextInt(1, 12))
                        .toList());
            } else if (choice < 60) {
                var unused = customers.findById(customer).orElseThrow();
            } else if (choice < 75) {
                reading.execute(status -> purchases.findTop5ByCustomerIdOrderByPlacedAtDesc(customer).stream()
                        .mapToInt(each -> each.lines.size())
                        .sum());
            } else if (choice < 86) {
                writing.executeWithoutResult(status -> order(customer, random));
            } else if (choice < 91) {
                writing.executeWithoutResult(status ->
                        purchases.findById(random.nextLong(1, 10_001)).orElseThrow().status = Entities.Status.PAID);
            } else if (choice < 95) {
                writing.executeWithoutResult(status -> ship(random));
            } else if (choice < 98) {
                writing.executeWithoutResult(
                        status -> customers.findById(customer).orElseThrow().preferences =
                                Map.of("language", "de", "note", "It's \"new\"\n\\" + random.nextInt(1_000)));
            } else {
                Customer joined = new Customer();
                joined.email = "new" + random.nextLong(Long.MAX_VALUE) + "@example.com";
                joined.name = "O'Neill,\r\n\t\"the \\" + random.nextInt(100) + "th\" ";
                customers.save(joined);
            }
        } catch (ConcurrencyFailureException e) {
            // Another customer came first, and this one gives up.
        }
    }

    private void order(UUID customer, SplittableRandom random) {
        Purchase purchase = new Purchase();
        purchase.customerId = customers.findById(customer).orElseThrow().id;
        purchase.status = Entities.Status.PLACED;
        purchase.placedAt = Instant.now();
        // In the order of their keys, so that two orders cannot deadlock.
        for (long id : Stream.generate(() -> product(random))
                .limit(random.nextInt(1, 5))
                .distinct()
                .sorted()
                .toList()) {
            OrderLine line = new OrderLine();
            line.order = purchase;
            line.productId = id;
            line.quantity = random.nextInt(1, 4);
            products.findById(id).orElseThrow().sold += line.quantity;
            purchase.lines.add(line);
        }
        purchases.save(purchase);
    }

    private void ship(SplittableRandom random) {
        Purchase purchase = purchases.findById(random.nextLong(1, 10_001)).orElseThrow();
        purchase.status = Entities.Status.SHIPPED;
        Shipment shipment = new Shipment();
        shipment.orderId = purchase.id;
        shipment.address = random.nextInt(10) == 0 ? null : random.nextInt(200) + " High Street\nLeeds";
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            Parcel parcel = new Parcel();
            parcel.shipment = shipment;
            parcel.grams = random.nextInt(100, 5_000);
            shipment.parcels.add(parcel);
        }
        shipments.save(shipment);
    }

    /** A few products are far more popular than the rest. */
    private static long product(SplittableRandom random) {
        return 1 + (long) (2_000 * Math.pow(random.nextDouble(), 2));
    }

    private static UUID customer(SplittableRandom random) {
        try {
            ByteBuffer hash = ByteBuffer.wrap(MessageDigest.getInstance("MD5")
                    .digest(Integer.toString(random.nextInt(1, 5_001)).getBytes(UTF_8)));
            return new UUID(hash.getLong(), hash.getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
