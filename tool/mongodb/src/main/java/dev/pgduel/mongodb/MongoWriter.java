package dev.pgduel.mongodb;

import com.mongodb.MongoException;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Indexes;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.bson.Document;

/** Stores the values of a built-in write as documents with the same fields and indexes as PostgreSQL's table. */
final class MongoWriter implements Client.Blocking {
    private final MongoClient client;
    private final MongoCollection<Document> collection;
    private final boolean events;

    /** Stands in for the table's identity column, so that the primary index grows at one end as PostgreSQL's does. */
    private final AtomicLong position = new AtomicLong();

    MongoWriter(MongoClient client, String database, String table, boolean journaled) {
        this.client = client;
        events = table.equals("events");
        collection = client.getDatabase(database)
                .getCollection(table)
                .withWriteConcern(WriteConcern.W1.withJournal(journaled));
        client.getDatabase(database).createCollection(table);
        if (events) {
            collection.createIndex(Indexes.ascending("stream"));
        }
    }

    @Override
    public Rows execute(Query query) {
        try {
            if (query instanceof Query.Batch batch) {
                return new Rows(
                        collection
                                .insertMany(batch.rows().stream()
                                        .map(this::document)
                                        .toList())
                                .getInsertedIds()
                                .size(),
                        List.of());
            }
            collection.insertOne(document(((Query.Statement) query).values()));
            return new Rows(1, List.of());
        } catch (MongoException e) {
            throw DatabaseException.of(null, e);
        }
    }

    private Document document(List<?> values) {
        Document document = new Document("_id", position.incrementAndGet());
        return events
                ? document.append("stream", values.get(0))
                        .append("type", "ItemAdded")
                        .append("payload", new Document("item", values.get(1)).append("quantity", 1))
                        .append("created", Instant.now())
                : document.append("first", values.get(0)).append("second", values.get(1));
    }

    @Override
    public Setup setup() {
        return new Setup(1, false, Map.of());
    }

    @Override
    public void close() {
        client.close();
    }
}
