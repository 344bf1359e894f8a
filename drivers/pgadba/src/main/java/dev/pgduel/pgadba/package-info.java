/**
 * The adapter for pgAdba, an alpha release of 2018 that is kept to repeat a published experiment, and is not fit for use.
 *
 * <p>It needs PostgreSQL 10 to 13 with an MD5 password. It has no pool and no stepped transactions, pipelines every call,
 * runs without TLS, and always has the server's time zone. After some errors it would give a reply to the wrong call, so
 * the adapter drops a session at its first error, with the other calls that are in flight on it.
 *
 * <p>Two tests of the kit are held to failing. It misreads every column that follows a NULL. And it would send an empty
 * string as NULL, so the adapter refuses one, as it does arrays, JSON, intervals and other values with no Java class.
 */
@NullMarked
package dev.pgduel.pgadba;

import org.jspecify.annotations.NullMarked;
