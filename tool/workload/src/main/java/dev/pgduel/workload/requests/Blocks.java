package dev.pgduel.workload.requests;

import dev.pgduel.api.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a {@code .http} file into its requests and its constants. Its messages quote no header and no body. */
final class Blocks {
    static final Pattern START = Pattern.compile(
            "(?:(?i)(GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE|GRAPHQL)\\s++)?((?:/|\\{\\{|https?:|[a-z\\d][\\w.-]*+[:/]|[a-z\\d][\\w-]*+\\.\\w).*)");
    static final Pattern HEADER = Pattern.compile("([\\w.-]++)\\s*+:\\s*+(.*)");
    private static final Pattern TAG = Pattern.compile("(?:#|//)\\s*+@([\\w-]++)[\\s=]*+(.*)");
    private static final Pattern CONSTANT = Pattern.compile("@([^\\s=]++)\\s*+=\\s*+(.*)");

    final List<Block> requests = new ArrayList<>();
    final List<Block.Constant> constants = new ArrayList<>();
    private final Path file;
    private final List<String> lines;
    private int at;

    Blocks(Path file) {
        this.file = file;
        this.lines = RequestFile.text(file).lines().toList();
        while (at < lines.size()) {
            block();
        }
    }

    /** Reads up to the next {@code ###}. */
    private void block() {
        String title = title();
        Map<String, Block.Line> tags = new HashMap<>();
        List<Block.Line> before = new ArrayList<>();
        while (inBlock()
                && (line().isEmpty() || line().startsWith("@") || isComment(line()) || line().startsWith("< "))) {
            Matcher tag = TAG.matcher(line());
            if (line().startsWith("< ")) {
                before.addAll(script());
            } else if (tag.matches()) {
                tags.put(tag.group(1).toLowerCase(Locale.ROOT), new Block.Line(++at, tag.group(2)));
            } else {
                constantOrComment();
            }
        }
        if (!inBlock()) {
            return;
        }
        Block.Line start = start();
        List<Block.Line> headers = headers();
        List<Block.Line> body = body();
        List<Block.Line> after = new ArrayList<>();
        while (inBlock()) {
            if (line().matches(">\\s.*|>\\{%.*")) {
                after.addAll(script());
            } else {
                constantOrComment();
            }
        }
        requests.add(new Block(title, tags, start, headers, body, before, after));
    }

    /** Of several separators in a row, the last that has any words gives the title. The others only draw a frame. */
    private String title() {
        String title = "";
        while (at < lines.size() && !inBlock()) {
            String text = take().text()
                    .strip()
                    .replaceAll("^#++\\s*+(?:@name\\s++)?|\\s#++$", "")
                    .strip();
            title = text.codePoints().anyMatch(Character::isLetterOrDigit) ? text : title;
        }
        return title;
    }

    private void constantOrComment() {
        Matcher constant = CONSTANT.matcher(line());
        at++;
        if (constant.matches()) {
            constants.add(new Block.Constant(constant.group(1), new Block.Line(at, constant.group(2))));
        }
    }

    private Block.Line start() {
        if (!START.matcher(line()).matches()) {
            throw mistake(
                    line().matches("(WEBSOCKET|GRPC)\\s.*")
                            ? "pgduel sends only plain HTTP. Take this request out."
                            : "this is not the start of a request. Write a method and a path, as in GET /products/1, or put # before a comment.");
        }
        Block.Line first = take();
        StringBuilder text = new StringBuilder(first.text().strip());
        while (inBlock()
                && (isComment(line())
                        || lines.get(at)
                                .matches("\\s*+[?&].*|\\s++/.*"
                                        + (text.toString().matches(".*[?&]") ? "|\\s++\\S.*" : "")))) {
            String more = take().text().strip();
            text.append(isComment(more) ? "" : more);
        }
        return new Block.Line(first.number(), text.toString());
    }

    private List<Block.Line> headers() {
        List<Block.Line> headers = new ArrayList<>();
        for (; inBlock() && !line().isEmpty() && !isHandler(); at++) {
            if (HEADER.matcher(line()).matches()) {
                headers.add(new Block.Line(at + 1, line()));
            } else if (!isComment(line())) {
                throw mistake("this is not a header. Put an empty line before a body, and ### between two requests.");
            }
        }
        return headers;
    }

    /** The comments and the empty lines around a body are no part of it. */
    private List<Block.Line> body() {
        List<Block.Line> body = new ArrayList<>();
        while (inBlock() && !isHandler()) {
            if (body.isEmpty()
                    && (line().isEmpty()
                            || isComment(line())
                            || CONSTANT.matcher(line()).matches())) {
                constantOrComment();
            } else if (body.isEmpty() && START.matcher(line()).matches() && line().matches("[A-Z]+\\s.*")) {
                throw mistake("this would be sent as the body of the request above. Put ### between two requests.");
            } else {
                body.add(take());
            }
        }
        while (!body.isEmpty()
                && (body.get(body.size() - 1).text().isBlank()
                        || isComment(body.get(body.size() - 1).text()))) {
            body.remove(body.size() - 1);
        }
        return body;
    }

    /** Reads a script that stands in the file, or the one whose file is named there. */
    private List<Block.Line> script() {
        if (!line().contains("{%")) {
            Block.Line named = take();
            Path script = file.resolveSibling(named.text().strip().substring(1).strip());
            return Files.isRegularFile(script)
                    ? RequestFile.text(script)
                            .lines()
                            .map(text -> new Block.Line(named.number(), text))
                            .toList()
                    : List.of();
        }
        List<Block.Line> script = new ArrayList<>(List.of(take()));
        while (inBlock() && !script.get(script.size() - 1).text().contains("%}")) {
            script.add(take());
        }
        return script;
    }

    private Block.Line take() {
        return new Block.Line(at + 1, lines.get(at++));
    }

    private String line() {
        return lines.get(at).strip();
    }

    private boolean inBlock() {
        return at < lines.size() && !line().startsWith("###");
    }

    static boolean isComment(String line) {
        return line.strip().startsWith("#") || line.strip().startsWith("//");
    }

    /** True for a line that says what an editor is to do with the reply. */
    private boolean isHandler() {
        return lines.get(at).matches("(?:>|>>!?|<>)\\s.*|\\s*>\\s*\\{%.*");
    }

    private BadInputException mistake(String problem) {
        return RequestFile.mistake(file, at + 1, problem);
    }
}
