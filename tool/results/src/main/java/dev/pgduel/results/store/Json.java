package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.regex.Pattern;

/** The one JSON configuration: absent fields are left out, unknown ones are passed over, and nesting is bounded. */
public final class Json {
    public static final int DEEPEST_NESTING = 64;
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST_NESTING)
                            .build())
                    .build())
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private static final Pattern UPPER_CONTROLS = Pattern.compile("[\\x7f-\\x9f]");

    private Json() {}

    public static String pretty(Object value) {
        try {
            // JSON itself escapes only the first range of control characters, and a terminal acts on the second too.
            return UPPER_CONTROLS
                    .matcher(MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n")
                    .replaceAll(found ->
                            "\\\\u00" + Integer.toHexString(found.group().charAt(0)));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
