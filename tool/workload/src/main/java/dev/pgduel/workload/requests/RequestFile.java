package dev.pgduel.workload.requests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.input.SqlFile;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code .http} format of IntelliJ and of VS Code's REST Client. Its messages quote no header and no body. */
public final class RequestFile {
    static final int MOST_MEGABYTES = 4;
    private static final int MOST_BODY_MEGABYTES = 32;
    private static final int MOST_REQUESTS = 100;
    private static final Pattern FROM_FILE = Pattern.compile("<(?:@\\w*)?\\s+(\\S.*)");

    /** A variable that stands for the host, which may come from an environment that is not here. */
    private static final Pattern HOST_VARIABLE = Pattern.compile("\\{\\{\\s*([^#{}][^{}]*?)\\s*}}");

    /** Matches what stands before a variable that begins the path: nothing for a reply's value, or else the host. */
    private static final Pattern PATH_VARIABLE =
            Pattern.compile("(?=\\{\\{#)|(?:[^/?]*://)?[^/?]*?[\\w}\\]](?=\\{\\{)");

    private static final List<String> OWN_TAGS = List.of("once", "weight", "expect");

    /** The HTTP client sets these itself, and VS Code reads the last one without sending it. */
    private static final Pattern NOT_SENT =
            Pattern.compile("(?i)content-length|transfer-encoding|connection|expect|upgrade|x-request-type");

    private final Path file;
    private final Scope scope;

    private RequestFile(Path file, Scope scope) {
        this.file = file;
        this.scope = scope;
    }

    /**
     * Returns the requests in the file's order.
     *
     * @param params the names that {@code --param} gives values to
     * @param environment the name that {@code --env} gives
     */
    public static List<Request> read(Path file, Set<String> params, @Nullable String environment) {
        Blocks blocks = new Blocks(file);
        RequestFile reader = new RequestFile(file, new Scope(file, blocks, params, new Environment(file, environment)));
        Map<String, Request> byName = new LinkedHashMap<>();
        for (Block block : blocks.requests) {
            if (reader.number(
                                    block,
                                    "weight",
                                    "\\d{1,6}",
                                    "a weight is a whole number of up to six digits, as in # @weight 5.")
                            .orElse(1)
                    > 0) {
                Request request = reader.request(block, byName);
                byName.put(request.name(), request);
            }
            if (byName.size() > MOST_REQUESTS) {
                throw new BadInputException(
                        file + " has over " + MOST_REQUESTS + " requests, which is the limit. Leave out the rarest.");
            }
        }
        List<Request> requests = List.copyOf(byName.values());
        if (Chains.of(requests).loaded().isEmpty()) {
            throw new BadInputException(file
                    + " has no request with a weight above 0, other than a login. Write one, as in GET /products/1.");
        }
        return requests;
    }

    static String text(Path path) {
        return SqlFile.read(path, MOST_MEGABYTES, "Give a file with a few typical requests.");
    }

    static BadInputException mistake(Path file, int line, String problem) {
        return new BadInputException(file + ", line " + line + ": " + problem);
    }

    private Optional<Integer> number(Block block, String tag, String form, String problem) {
        return Optional.ofNullable(block.tags().get(tag)).map(line -> {
            if (!line.text().strip().matches(form)) {
                throw mistake(file, line.number(), problem);
            }
            return Integer.valueOf(line.text().strip());
        });
    }

    private Request request(Block block, Map<String, Request> earlier) {
        scope.enter(block);
        refuseMistypedTags(block);
        int line = block.start().number();
        MatchResult start =
                Blocks.START.matcher(block.start().text()).results().findFirst().orElseThrow();
        String written = requireNonNullElse(start.group(1), "GET").toUpperCase(Locale.ROOT);
        boolean isGraphQl = written.equals("GRAPHQL")
                || block.headers().stream()
                        .anyMatch(header -> header.text().matches("(?i)x-request-type\\s*:\\s*graphql"));
        String method = written.equals("GRAPHQL") ? "POST" : written;
        String target = target(new Block.Line(
                line,
                start.group(2)
                        .replaceFirst("(?i)\\s+HTTP/[\\d.]+( \\(Prior Knowledge\\))?", "")
                        .replaceFirst("\\s*#.*", "")));
        List<Map.Entry<String, String>> headers = headers(block);
        if (isGraphQl && Request.header(headers, "Content-Type").isEmpty()) {
            headers.add(Map.entry("Content-Type", "application/json"));
        }
        List<Request.Piece> body = body(
                block.body(),
                isGraphQl
                        ? ""
                        : Request.header(headers, "Content-Type").orElse("").toLowerCase(Locale.ROOT));
        if (!scope.used.stream()
                .allMatch(value -> earlier.values().stream().anyMatch(each -> each.line() == value.source()))) {
            throw mistake(
                    file,
                    line,
                    "this needs the reply to a request that has a weight of 0. Give that one # @once in place of its weight.");
        }
        // A name is stored, and a path may hold a token.
        String title = block.tags().containsKey("name")
                ? block.tags().get("name").text().strip()
                : block.title();
        String own = Printable.oneLine(title.isEmpty() ? method + " at line " + line : title);
        String name = own;
        for (int count = 2; earlier.containsKey(name); count++) {
            name = own + " (" + count + ")";
        }
        return new Request(
                name,
                line,
                number(block, "weight", "\\d+", "").orElse(1),
                block.tags().containsKey("once"),
                !block.tags().containsKey("no-cookie-jar"),
                number(block, "expect", "[1-5]\\d\\d", "give one status, as in # @expect 201.")
                        .orElse(null),
                method,
                target,
                headers,
                body,
                isGraphQl,
                List.copyOf(scope.used),
                List.copyOf(scope.secrets));
    }

    /** The editors have many tags of their own, so only one that nearly spells one of pgduel's is refused. */
    private void refuseMistypedTags(Block block) {
        block.tags()
                .forEach((tag, line) -> OWN_TAGS.stream()
                        .filter(own -> !own.equals(tag)
                                && own.charAt(0) == tag.charAt(0)
                                && Math.abs(own.length() - tag.length()) < 2
                                && own.chars()
                                                .filter(letter -> tag.indexOf(letter) < 0)
                                                .count()
                                        < 2)
                        .findFirst()
                        .ifPresent(own -> {
                            throw mistake(file, line.number(), "there is no @" + tag + ". Did you mean @" + own + "?");
                        }));
    }

    /** Returns the path and the query. A request never goes to the host that it names. */
    private String target(Block.Line written) {
        String expanded = scope.expand(written);
        Matcher pathVariable = PATH_VARIABLE.matcher(expanded);
        if (pathVariable.lookingAt()) {
            String rest = scope.known(new Block.Line(written.number(), expanded.substring(pathVariable.end())));
            if (!rest.startsWith("{{#")) {
                throw mistake(
                        file, written.number(), "a variable follows the host with no slash before it. Put one there.");
            }
            requireHostOnly(written.number(), pathVariable.group());
            return rest;
        }
        requireHostOnly(written.number(), expanded);
        return scope.known(new Block.Line(written.number(), Request.withoutHost(expanded)));
    }

    /** Refuses a leading variable with no value, unless it can only stand for the host. */
    private void requireHostOnly(int line, String expanded) {
        Matcher host = HOST_VARIABLE.matcher(expanded);
        if (host.lookingAt()
                && (scope.needsEnvironment(host.group(1))
                        || !expanded.substring(host.end()).matches("([/:?{].*)?"))) {
            // Its value may hold the start of the path.
            scope.known(new Block.Line(line, host.group()));
        }
    }

    private List<Map.Entry<String, String>> headers(Block block) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (Block.Line line : block.headers()) {
            MatchResult header =
                    Blocks.HEADER.matcher(line.text()).results().findFirst().orElseThrow();
            Block.Line value = new Block.Line(line.number(), header.group(2));
            if (header.group(1).equalsIgnoreCase("Authorization")
                    && value.text().matches("(?i)(Digest|AWS|COGNITO|NTLM)\\s+[^\\s=]+\\s+\\S.*")) {
                throw mistake(
                        file,
                        line.number(),
                        "pgduel cannot compute this kind of login. Use Basic, a token or a cookie.");
            }
            // A Host whose variable has no value only says where an editor would connect.
            boolean isOnlyAddress = header.group(1).equalsIgnoreCase("Host")
                    && HOST_VARIABLE.matcher(scope.expand(value)).lookingAt();
            if (!NOT_SENT.matcher(header.group(1)).matches() && !isOnlyAddress) {
                headers.add(Map.entry(header.group(1), scope.known(value)));
            }
        }
        return headers;
    }

    /** A comment between the lines of JSON or of a form is left out. In any other text it is a part of that text. */
    private List<Request.Piece> body(List<Block.Line> lines, String type) {
        boolean isForm = type.contains("urlencoded");
        String lineEnd = isForm ? "" : type.contains("multipart") ? "\r\n" : "\n";
        List<Request.Piece> pieces = new ArrayList<>();
        for (Block.Line line : lines) {
            Matcher fromFile = FROM_FILE.matcher(line.text().strip());
            if (Blocks.isComment(line.text()) && (isForm || type.contains("json"))) {
                continue;
            }
            if (!pieces.isEmpty()) {
                pieces.add(new Request.Piece(lineEnd, false));
            }
            pieces.add(
                    fromFile.matches()
                            ? fromFile(line.number(), scope.known(new Block.Line(line.number(), fromFile.group(1))))
                            : new Request.Piece(
                                    scope.known(
                                            isForm
                                                    ? new Block.Line(
                                                            line.number(),
                                                            line.text().strip().replaceAll("\\s*([=&])\\s*", "$1"))
                                                    : line),
                                    false));
        }
        if (type.contains("ndjson")) {
            pieces.add(new Request.Piece("\n", false));
        }
        return pieces;
    }

    /** A file of text has its variables replaced. Any other file is sent byte for byte. */
    private Request.Piece fromFile(int line, String name) {
        Path path = file.resolveSibling(name);
        try {
            if (!Files.isRegularFile(path) || Files.size(path) > MOST_BODY_MEGABYTES << 20) {
                throw mistake(
                        file,
                        line,
                        path + " is missing, or over the limit of " + MOST_BODY_MEGABYTES
                                + " MB. Name a smaller file, by its path from this one's folder.");
            }
            byte[] bytes = Files.readAllBytes(path);
            String text = new String(bytes, UTF_8);
            boolean isTemplate =
                    text.contains("{{") && text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes);
            return isTemplate
                    ? new Request.Piece(scope.known(new Block.Line(line, text)), false)
                    : new Request.Piece(new String(bytes, ISO_8859_1), true);
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }
}
