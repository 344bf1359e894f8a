package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the values of one {@code --param}. */
public sealed interface Generator extends Serializable {
    /** The forms that {@link #parse} reads, and the one for a file. */
    String FORMS = "int:1..1000, text:16, text:8..32, uuid, timestamp:2020-01-01..2026-01-01, sequence:1 or csv:FILE";

    /** Appends its value, or for a file's row one value for each column. */
    void addTo(List<@Nullable Object> values, SplittableRandom random);

    /** Values of one column that show whether all of them fit a type. */
    default List<?> examples(int column) {
        if (this instanceof Sequence sequence) {
            return List.of(sequence.start);
        }
        List<@Nullable Object> values = new ArrayList<>();
        addTo(values, new SplittableRandom(0));
        return this instanceof FileRows file
                ? file.rows.stream().map(row -> row.get(column)).toList()
                : this instanceof Integers range ? List.of(range.least, range.most) : values;
    }

    static Generator parse(String text) {
        return parse(text, text);
    }

    /** A mistake is named by the variable, since someone may have given a token in place of its generator. */
    static Generator parse(String name, String text) {
        String[] parts = text.strip().split(":", 2);
        String[] ends = parts.length == 1 ? new String[0] : parts[1].split("\\.\\.", 2);
        try {
            return switch (parts[0].toLowerCase(Locale.ROOT) + "/" + ends.length) {
                case "int/1", "int/2" -> new Integers(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
                case "text/0" -> new Text(16, 16);
                case "text/1", "text/2" -> new Text(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
                case "uuid/0" -> new Uuids();
                case "sequence/1" -> new Sequence(Long.parseLong(ends[0]), "");
                case "timestamp/0" -> parse("timestamp:2020-01-01..2026-01-01");
                case "timestamp/2" ->
                    new Timestamps(
                            Times.Parts.parse(ends[0]).moment(ZoneOffset.UTC).toEpochSecond(),
                            Times.Parts.parse(ends[1]).moment(ZoneOffset.UTC).toEpochSecond());
                default -> throw new IllegalArgumentException();
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new BadInputException(
                    "Cannot read --param " + name + ". Write one of " + FORMS
                            + ", with the lower end first and text of at most 1,000,000 letters.",
                    e);
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException();
        }
    }

    /** Whole numbers, with both ends included. */
    record Integers(long least, long most) implements Generator {
        public Integers {
            require(least <= most && most < Long.MAX_VALUE);
        }

        @Override
        public void addTo(List<@Nullable Object> values, SplittableRandom random) {
            values.add(random.nextLong(least, most + 1));
        }
    }

    /** Random lower-case letters. */
    record Text(int shortest, int longest) implements Generator {
        public Text {
            require(0 <= shortest && shortest <= longest && longest <= 1_000_000);
        }

        @Override
        public void addTo(List<@Nullable Object> values, SplittableRandom random) {
            char[] letters = new char[random.nextInt(shortest, longest + 1)];
            for (int i = 0; i < letters.length; i++) {
                letters[i] = (char) random.nextInt('a', 'z' + 1);
            }
            values.add(new String(letters));
        }
    }

    /** Random version 4 UUIDs, without the lock in the JDK's own. */
    record Uuids() implements Generator {
        @Override
        public void addTo(List<@Nullable Object> values, SplittableRandom random) {
            values.add(new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE));
        }
    }

    /** Whole seconds, with both ends included. */
    record Timestamps(long firstSecond, long lastSecond) implements Generator {
        public Timestamps {
            require(firstSecond <= lastSecond);
        }

        @Override
        public void addTo(List<@Nullable Object> values, SplittableRandom random) {
            values.add(Instant.ofEpochSecond(random.nextLong(firstSecond, lastSecond + 1)));
        }
    }

    /**
     * Numbers of which no two calls get the same.
     *
     * @param counter the file in which all the JVMs of a run count, which is empty until the run has chosen it
     */
    record Sequence(long start, String counter) implements Generator {
        @Override
        public void addTo(List<@Nullable Object> values, SplittableRandom random) {
            values.add(start + SharedCounter.next(counter));
        }
    }

    /** One of a file's rows, at random. */
    record FileRows(List<? extends List<?>> rows) implements Generator {
        public static FileRows ofColumns(List<List<?>> columns, int rows) {
            return new FileRows(IntStream.range(0, rows)
                    .mapToObj(row -> columns.stream()
                            .<Object>map(column -> column.get(row))
                            .toList())
                    .toList());
        }

        @Override
        public void addTo(List<@Nullable Object> values, SplittableRandom random) {
            values.addAll(rows.get(random.nextInt(rows.size())));
        }
    }
}
