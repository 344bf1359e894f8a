package dev.pgduel.workload.requests;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.input.SqlFile;
import dev.pgduel.results.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code .http} format of IntelliJ and of VS Code's REST Client. Its messages quote no header and no body. */
public final class RequestFile {
    /** The variables that both editors fill with a random UUID. */
    public static final Set<String> RANDOM_UUIDS = Set.of("$uuid", "$guid", "$random.uuid");

    private static final int MOST_MEGABYTES = 4;
    private static final int MOST_REQUESTS = 100;

    private static final Pattern COMMENT = Pattern.compile("(?:#|//)\\s*+(?:@(name|weight)\\b[\\s=]*+)?(.*)");
    private static final Pattern CONSTANT = Pattern.compile("@([\\w.-]++)\\s*+=\\s*+(.*)");
    private static final Pattern START = Pattern.compile(
            "(?:(?i)(GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)\\s++)?((?:/|\\{\\{|https?:|[a-z\\d][\\w.-]*+[:/]).*)");
    private static final Pattern HEADER = Pattern.compile("([\\w.-]++)\\s*+:\\s*+(.*)");
    private static final Pattern FROM_ENVIRONMENT = Pattern.compile("\\$(?:processEnv\\s+|env\\.)(\\w+)");

    /** The HTTP client sets these itself. */
    private static final Pattern OF_THE_CONNECTION =
            Pattern.compile("(?i)host|content-length|transfer-encoding|connection|expect|upgrade");

    private final Path file;
    private final List<String> lines;
    private final Set<String> params;
    private final Map<String, String> constants = new HashMap<>();
    private final Set<String> secrets = new HashSet<>();
    private int at;

    private RequestFile(Path file, Set<String> params) {
        this.file = file;
        this.params = params;
        this.lines = text(file).lines().toList();
    }

    /** Takes the names that {@code --param} gives values to. They win over the file's own constants. */
    public static List<Request> read(Path file, Set<String> params) {
        return new RequestFile(file, params).requests();
    }

    private static String text(Path path) {
        return SqlFile.read(path, MOST_MEGABYTES, "Give a file with a few typical requests.");
    }

    private List<Request> requests() {
        Map<String, Request> byName = new LinkedHashMap<>();
        while (at < lines.size()) {
            request(byName.keySet()).filter(each -> each.weight() > 0).ifPresent(each -> byName.put(each.name(), each));
            if (byName.size() > MOST_REQUESTS) {
                throw new BadInputException(
                        file + " has over " + MOST_REQUESTS + " requests, which is the limit. Leave out the rarest.");
            }
        }
        if (byName.isEmpty()) {
            throw new BadInputException(
                    file + " has no request with a weight above 0. Write one, as in GET /products/1.");
        }
        return List.copyOf(byName.values());
    }

    /** Reads up to the next {@code ###}. */
    private Optional<Request> request(Set<String> taken) {
        String name = line().startsWith("###")
                ? lines.get(at++).replaceFirst("^\\s*#+", "").strip()
                : "";
        int weight = 1;
        for (; inRequest() && (line().isEmpty() || line().startsWith("@") || isComment()); at++) {
            Matcher comment = COMMENT.matcher(line());
            Matcher constant = CONSTANT.matcher(line());
            if (constant.matches()) {
                constants.put(constant.group(1), expand(constant.group(2), false));
            } else if (comment.matches() && "name".equals(comment.group(1))) {
                name = comment.group(2);
            } else if (comment.matches() && comment.group(1) != null) {
                if (!comment.group(2).matches("\\d{1,6}")) {
                    throw mistake("a weight is a whole number of up to six digits, as in # @weight 5.");
                }
                weight = Integer.parseInt(comment.group(2));
            }
        }
        if (!inRequest()) {
            return Optional.empty();
        }
        Matcher start = START.matcher(line());
        if (!start.matches()) {
            throw mistake(
                    "this is not the start of a request. Write a method and a path, as in GET /products/1. pgduel runs no scripts.");
        }
        String method = requireNonNullElse(start.group(1), "GET").toUpperCase(Locale.ROOT);
        // A name is stored, and a path may hold a token.
        String own = Printable.oneLine(name.isEmpty() ? method + " at line " + (at + 1) : name);
        String written = start.group(2);
        for (; at + 1 < lines.size() && lines.get(at + 1).matches("\\s*+[?&].*|\\s++/(?!/).*"); at++) {
            written += lines.get(at + 1).strip();
        }
        written = written.replaceFirst("\\s+HTTP/[\\d.]+.*", "").replaceFirst("#.*", "");
        String target = expand(path(expand(written, false)), true);
        at++;
        Request head = new Request(name, weight, method, target, headers(), "", List.of());
        String unique = own;
        for (int count = 2; taken.contains(unique); count++) {
            unique = own + " (" + count + ")";
        }
        String body = body(head.contentType());
        return Optional.of(new Request(unique, weight, method, target, head.headers(), body, List.copyOf(secrets)));
    }

    /** A target without its host, which may also be a variable of the editor's environment. */
    private static String path(String target) {
        return target.replaceFirst("^(?:[^/?]*://)?[^/?]*/*", "/");
    }

    private List<Map.Entry<String, String>> headers() {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (; inRequest() && !line().isEmpty() && !isHandler(); at++) {
            Matcher header = HEADER.matcher(line());
            if (header.matches()) {
                if (!OF_THE_CONNECTION.matcher(header.group(1)).matches()) {
                    headers.add(Map.entry(header.group(1), expand(header.group(2), true)));
                }
            } else if (!isComment()) {
                throw mistake("this is not a header. Put an empty line before a body, and ### between two requests.");
            }
        }
        return headers;
    }

    private String body(String type) {
        List<String> body = new ArrayList<>();
        for (; inRequest() && !isHandler(); at++) {
            if (line().matches("<@?\\s+\\S.*")) {
                body.add(expand(text(file.resolveSibling(line().replaceFirst("<@?\\s+", ""))), true));
            } else if (START.matcher(line()).matches()
                    && line().matches("[A-Z]+\\s.*")
                    && body.stream().allMatch(String::isBlank)) {
                throw mistake("this would be sent as the body of the request above. Put ### between two requests.");
            } else if (!isComment()) {
                body.add(expand(lines.get(at), true));
            }
        }
        while (inRequest()) {
            at++;
        }
        String joint = type.contains("urlencoded") ? "" : type.contains("multipart") ? "\r\n" : "\n";
        return String.join(joint, body).strip();
    }

    /** Puts in the constants, and leaves the variables that get a new value in each request. */
    private String expand(String text, boolean mustBeKnown) {
        StringBuilder expanded = new StringBuilder();
        Matcher found = Request.VARIABLE.matcher(text);
        while (found.find()) {
            String name = found.group(1);
            Matcher environment = FROM_ENVIRONMENT.matcher(name);
            String value = environment.matches() ? System.getenv(environment.group(1)) : constants.get(name);
            if (environment.matches() && value != null) {
                secrets.add(value);
            }
            boolean drawn = params.contains(name) || RANDOM_UUIDS.contains(name);
            if (value == null && !drawn && mustBeKnown) {
                throw mistake(
                        "{{" + name + "}} has no value. "
                                + (environment.matches()
                                        ? "Set that environment variable."
                                        : "Name it in a --param, as in --param id=int:1..1000, or give it a line above, as in @id = 7."));
            }
            found.appendReplacement(expanded, Matcher.quoteReplacement(value == null || drawn ? found.group() : value));
            if (expanded.length() > MOST_MEGABYTES << 20) {
                throw mistake("with its variables this is over the limit of " + MOST_MEGABYTES + " MB. Shorten them.");
            }
        }
        return found.appendTail(expanded).toString();
    }

    private String line() {
        return lines.get(at).strip();
    }

    private boolean inRequest() {
        return at < lines.size() && !line().startsWith("###");
    }

    private boolean isComment() {
        return line().startsWith("#") || line().startsWith("//");
    }

    /** True for a response handler, which is a script that an editor would run on the reply. */
    private boolean isHandler() {
        return lines.get(at).matches("(?:>|>>!?|<>)\\s.*");
    }

    private BadInputException mistake(String problem) {
        return new BadInputException(file + ", line " + (at + 1) + ": " + problem);
    }
}
