package dev.pgduel.cli.options;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.gate.Limits;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads option values, and refuses each with a message of its own. */
public final class Converters {
    private Converters() {}

    private static <T> T read(Function<String, T> reader, String text) {
        try {
            return reader.apply(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** A whole number from 1 to {@value #MOST}. */
    public static final class Count implements ITypeConverter<Integer> {
        static final int MOST = 10_000;

        @Override
        public Integer convert(String text) {
            int count = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
            if (count < 1 || count > MOST) {
                throw new TypeConversionException("\"" + text + "\" is not a whole number from 1 to " + MOST + ".");
            }
            return count;
        }
    }

    /** Calls a second. */
    public static final class Rate implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.strip().matches("[1-9]\\d{0,6}")) {
                throw new TypeConversionException(
                        "\"" + text + "\" is not a rate. Give whole calls a second, from 1 to 9999999.");
            }
            return Integer.valueOf(text.strip());
        }
    }

    /** A number of rows. */
    public static final class RowCount implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.strip().matches("[1-9]\\d{0,14}")) {
                throw new TypeConversionException(
                        "\"" + text + "\" is not a number of rows. Write plain digits, as in 1000000.");
            }
            return Long.valueOf(text.strip());
        }
    }

    /** Has a parser read durations, percentages and contenders. */
    static CommandLine register(CommandLine parser) {
        return parser.registerConverter(Duration.class, Converters::time)
                .registerConverter(Limits.class, text -> read(Limits::parse, text))
                .registerConverter(Confidential.class, Confidential::new)
                .registerConverter(Percent.class, Percent::parse)
                .registerConverter(ContenderSpec.class, text -> read(ContenderSpec::parse, text));
    }

    /** A duration with its unit, up to a day. */
    private static Duration time(String text) {
        Duration time = read(Durations::parse, text);
        if (time.compareTo(Duration.ofDays(1)) > 0) {
            throw new TypeConversionException("\"" + text + "\" is over the limit of 24h.");
        }
        return time;
    }

    /** Whole seconds, which may go without their unit as they do for pgbench itself. */
    public static final class Seconds implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Duration time = time(text.strip().matches("\\d+") ? text.strip() + "s" : text);
            if (time.isZero() || !time.truncatedTo(ChronoUnit.SECONDS).equals(time)) {
                throw new TypeConversionException("\"" + text + "\" is not whole seconds. pgbench takes 1s or more.");
            }
            return time;
        }
    }

    /** A percentage, with its sign so that 0.05 is never taken for 5%. */
    public record Percent(double share) {
        @Override
        public String toString() {
            return BigDecimal.valueOf(share)
                            .movePointRight(2)
                            .stripTrailingZeros()
                            .toPlainString() + "%";
        }

        private static Percent parse(String text) {
            if (!text.strip().matches("\\d{1,2}(\\.\\d+)?\\s*%")) {
                throw new TypeConversionException(
                        "\"" + text + "\" is not a percentage under 100. Write it with its % sign, as in 3%.");
            }
            return new Percent(new BigDecimal(text.replace("%", "").strip())
                    .movePointLeft(2)
                    .doubleValue());
        }
    }
}
