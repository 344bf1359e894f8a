package dev.pgduel.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Password;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.sustain.ContenderLegs;
import dev.pgduel.runner.sustain.MongoLegs;
import dev.pgduel.runner.sustain.RunOfLegs;
import dev.pgduel.testbed.PrivateMongo;
import java.net.URL;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that adds MongoDB's legs to a sustained run. */
public final class MongoOption {
    private static final String PASSWORD = "PGDUEL_MONGODB_PASSWORD";
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>mongodb(?:\\+srv)?://)(?:(?<user>[^:@/]+)(?::(?<password>[^@/]*))?@)?(?<rest>[^@]+)");

    @Option(
            names = "--mongodb",
            paramLabel = "private|URL",
            description =
                    "Write the same rows to MongoDB too, journaled and not, and add PostgreSQL's load with synchronous_commit=off. A URL's password may be in "
                            + PASSWORD + ".")
    private @Nullable Confidential mongodb;

    public boolean isGiven() {
        return mongodb != null;
    }

    /** Adds the legs, and stores the option without its secrets. */
    public RunOfLegs.Legs after(ContenderLegs postgres, boolean allowWrites, Resolution resolution) {
        if (mongodb == null) {
            return postgres;
        }
        if (postgres.writes().sql() != null || !postgres.writes().setup().isEmpty()) {
            throw new BadInputException(
                    "MongoDB runs no SQL, so --mongodb needs a built-in workload. Leave out --sql and --setup.");
        }
        boolean isPrivate = mongodb.text().equals("private");
        if (!isPrivate || postgres.plan().server().database() != null) {
            resolution.warn(
                    new Warning(
                            Warning.Kind.CONDITIONS_DIFFER,
                            "pgduel cannot tell whether PostgreSQL and MongoDB have the same kind of machine and disk. If they do not, the loads compare those too."));
        }
        if (isPrivate) {
            PrivateMongo.program();
            resolution.store("--mongodb", "private");
            return new MongoLegs(postgres, null);
        }
        Matcher url = URL.matcher(mongodb.text());
        if (!url.matches()) {
            throw new BadInputException(
                    "Give --mongodb the word private, or a URL such as mongodb://user@host:27017, with any @ or / in a password percent-encoded.");
        }
        if (!allowWrites) {
            throw new BadInputException(
                    "--mongodb would write to your server, in a database of its own that is dropped at the end. Give --allow-writes to permit that.");
        }
        String user = url.group("user");
        String password = url.group("password") != null
                ? url.group("password")
                : URLEncoder.encode(System.getenv().getOrDefault(PASSWORD, ""), UTF_8)
                        .replace("+", "%20");
        String whole = url.group("scheme")
                + (user == null ? "" : user + (password.isEmpty() ? "" : ":" + password) + "@")
                + url.group("rest");
        resolution.store(
                "--mongodb",
                url.group("scheme")
                        + (user == null ? "" : user + "@")
                        + url.group("rest")
                                .replaceAll("(?i)(?<=[?&;])(\\w*password|authMechanismProperties)=[^&;]*[&;]?", ""));
        return new MongoLegs(postgres, new Password(whole));
    }
}
