/**
 * The adapter for jasync-sql. As shipped, that has a pool of 1, no TLS and a statement cache from the first use.
 *
 * <p>It has no batches, so each row of one is a round trip inside a transaction, and a transaction's options cost one
 * more. It has no {@code sslmode=allow}, which becomes {@code prefer}. Its executor is the JDK's common pool. On two cores,
 * JDK 17's {@code CompletableFuture} replaces that with a new thread for every step, so the adapter wraps it, except as
 * shipped.
 */
@NullMarked
package dev.pgduel.jasync;

import org.jspecify.annotations.NullMarked;
