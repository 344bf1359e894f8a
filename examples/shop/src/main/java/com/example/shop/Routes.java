package com.example.shop;

import com.example.shop.Entities.OrderLine;
import com.example.shop.Entities.Purchase;
import com.example.shop.Entities.Status;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** The shop's HTTP interface. */
@RestController
class Routes {
    record ProductView(String name, BigDecimal price) {}

    record OrderView(long id, Status status, int items) {}

    record Reorder(long product, int quantity) {}

    private final Shop.Products products;
    private final Shop.Purchases purchases;
    private final Logins logins;
    private final long extraNanos;

    /** The property makes every request burn so much CPU time, to show what a gate does with a slower release. */
    Routes(
            Shop.Products products,
            Shop.Purchases purchases,
            Logins logins,
            @Value("${shop.extra-micros:0}") long extraMicros) {
        this.products = products;
        this.purchases = purchases;
        this.logins = logins;
        this.extraNanos = 1_000 * extraMicros;
    }

    @GetMapping("/products/{id}")
    ResponseEntity<ProductView> product(@PathVariable("id") long id) {
        burn();
        return ResponseEntity.of(products.findById(id).map(found -> new ProductView(found.name, found.price)));
    }

    @GetMapping("/orders/{id}")
    @Transactional(readOnly = true)
    ResponseEntity<OrderView> order(@PathVariable("id") long id, @RequestHeader("Authorization") String authorization) {
        burn();
        logins.check(authorization);
        return ResponseEntity.of(purchases.findById(id).map(Routes::view));
    }

    /** The latest orders of the customer who placed this one. */
    @GetMapping("/orders/{id}/history")
    @Transactional(readOnly = true)
    ResponseEntity<List<OrderView>> history(@PathVariable("id") long id) {
        burn();
        return ResponseEntity.of(purchases
                .findById(id)
                .map(found -> purchases.findTop5ByCustomerIdOrderByPlacedAtDesc(found.customerId).stream()
                        .map(Routes::view)
                        .toList()));
    }

    /** Places another order for that customer. */
    @PostMapping("/orders/{id}/again")
    @Transactional
    ResponseEntity<OrderView> again(@PathVariable("id") long id, @RequestBody Reorder wish) {
        burn();
        return ResponseEntity.of(purchases.findById(id).map(earlier -> {
            Purchase purchase = new Purchase();
            purchase.customerId = earlier.customerId;
            purchase.status = Status.PLACED;
            purchase.placedAt = Instant.now();
            OrderLine line = new OrderLine();
            line.order = purchase;
            line.productId = wish.product();
            line.quantity = wish.quantity();
            purchase.lines.add(line);
            return view(purchases.save(purchase));
        }));
    }

    private static OrderView view(Purchase purchase) {
        return new OrderView(
                purchase.id,
                purchase.status,
                purchase.lines.stream().mapToInt(line -> line.quantity).sum());
    }

    private void burn() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < extraNanos) {
            Thread.onSpinWait();
        }
    }
}
