package dev.pgduel.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.link.ClientJvm;
import dev.pgduel.harness.sustain.SustainedWriter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.bson.Document;
import org.bson.UuidRepresentation;

/**
 * The commands that pgduel runs against MongoDB. The arguments are a command, a database and a collection, and the URL
 * is in the environment. {@code write} also takes whether to wait for the journal; the others print one line that
 * starts with {@code pgduel:}.
 */
public final class MongoCommands {
    private MongoCommands() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments[0].equals("write")) {
            ClientJvm.run(
                    open -> new MongoWriter(connect(), arguments[1], arguments[2], Boolean.parseBoolean(arguments[3])),
                    SustainedWriter::write);
        }
        try (MongoClient client = connect()) {
            MongoDatabase database = client.getDatabase(arguments[1]);
            if (arguments[0].equals("drop")) {
                database.drop();
            }
            System.out.println("pgduel:"
                    + (arguments[0].equals("count")
                            ? database.getCollection(arguments[2]).countDocuments()
                            : database.runCommand(new Document("buildInfo", 1)).getString("version")));
        } catch (MongoException | BadInputException e) {
            System.out.println("pgduel:"
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            System.exit(1);
        }
    }

    private static MongoClient connect() {
        ConnectionString url;
        try {
            url = new ConnectionString(System.getenv("PGDUEL_MONGODB_URL"));
        } catch (IllegalArgumentException e) {
            // The driver's own message may quote the password.
            throw new BadInputException(
                    "The driver cannot read the URL. Percent-encode any : / @ or % in the user and the password", e);
        }
        return MongoClients.create(MongoClientSettings.builder()
                .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(10, TimeUnit.SECONDS))
                .applyConnectionString(url)
                .uuidRepresentation(UuidRepresentation.STANDARD)
                .build());
    }
}
