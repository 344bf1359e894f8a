package dev.pgduel.logimport.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.logimport.Wrapped;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogFilesTest {
    private static final String DELETE =
            "2026-01-05 10:00:00.250 UTC [71] app@shop LOG:  statement: delete from cart\n";

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    private List<LogEntry> read(String prefix, String... texts) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String text : texts) {
            files.add(Files.writeString(Files.createTempFile(folder, "pg", ".log"), text));
        }
        LogFiles log = new LogFiles(files, prefix);
        List<LogEntry> entries = new ArrayList<>();
        log.read(entries::add);
        notes.addAll(log.notes());
        return entries;
    }

    private static String seconds(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(second -> DELETE.replace(":00.250", ":" + (10 + second) + ".250"))
                .collect(joining());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-05 10:00:00.250 UTC [71] app@shop ",
                "2026-01-05 10:00:00.250 UTC app@shop orders-7 [71] ",
                "2026-01-05 10:00:00.250 UTC 0 71 app@shop ",
                "2026-01-05 09:00:00 UTC 2026-01-05 10:00:00.250 UTC [71] app@shop ",
                "2026-01-05 10:00:00.250 UTC:10.0.0.5(40112):app@shop:[71]:",
                "2026-01-05 10:00:00.250 +01 [71]: [12-1] user=app,db=shop,app=x,client=10.0.0.5 ",
                "1767607200.250 pid=71 user=app db=shop line=9 "
            })
    void theUsualPrefixesAreRecognised(String prefix) throws IOException {
        assertThat(read(null, prefix + "LOG:  statement: select 1\n").get(0).origin())
                .isEqualTo(new LogEntry.Origin(" 71", 1_767_607_200_250L, "app", "shop", ""));
    }

    @Test
    void anAmbiguousPrefixIsAskedForAndThenRead() throws IOException {
        String log = "2026-01-05 10:00:00.250 UTC 905 71 shop 3/9 LOG:  statement: select 1\n";
        assertThatThrownBy(() -> read(null, log)).hasMessageContaining("--log-line-prefix");
        assertThat(read("%m %x %p %q%d %v", log).get(0).origin())
                .isEqualTo(new LogEntry.Origin(" 71", 1_767_607_200_250L, "", "shop", "3/9"));
        assertThatThrownBy(() -> read("%m [%p] ", log + log))
                .hasMessageContaining("line 2: this statement does not start as");
        assertThatThrownBy(() -> read("%z", log)).hasMessageContaining("%z");
    }

    @Test
    void anUnknownLinePutsTheStatementBeforeItInDoubtAndIsCounted() throws IOException {
        assertThat(read(null, DELETE + "    where id = 1\n" + DELETE + "\twhere id = 2\n"))
                .extracting(entry -> entry.doubt() != null)
                .containsExactly(true, false);
        assertThat(notes).singleElement().asString().contains("1 line", "first at line 2");
    }

    @Test
    void theLinesOfOtherContainersDoNotBreakAStatement() throws IOException {
        assertThat(read(null, "db-1  | " + DELETE + "web-1 | Started\nweb-1 | \tat Main\ndb-1  | \twhere id = 1\n"))
                .singleElement()
                .returns("statement: delete from cart\nwhere id = 1", LogEntry::message)
                .returns(null, LogEntry::doubt);
    }

    @Test
    void syslogsChunksAreJoinedByProcessAndALostOneIsNoticed() throws IOException {
        String log = """
                Mar  4 10:00:00 h postgres[7]: [1-1] LOG:  statement: delete from a
                Mar  4 10:00:00 h postgres[8]: [1-1] LOG:  statement: delete from b
                Mar  4 10:00:00 h postgres[7]: [1-2] #011where id = 1
                Mar  4 10:00:00 h postgres[8]: [1-3] #011returning id
                """;
        List<LogEntry> entries = read(null, log);
        assertThat(entries.get(0))
                .returns("statement: delete from a\nwhere id = 1", LogEntry::message)
                .returns(null, LogEntry::doubt);
        assertThat(entries.get(1).doubt()).contains("lost");
    }

    @Test
    void aLastLineWithNoEndIsInDoubt() throws IOException {
        assertThat(read(null, DELETE + DELETE.replace("\n", " where id = 1"))
                        .get(1)
                        .doubt())
                .contains("cut off");
        assertThat(notes).singleElement().asString().contains("is cut off");
    }

    @Test
    void filesAreReadInOrderAndAPeriodIsNotReadTwice() throws IOException {
        assertThat(read(null, seconds(25, 50), seconds(0, 25)))
                .extracting(entry -> entry.origin().millis())
                .hasSize(50)
                .isSorted();
        assertThatThrownBy(() -> read(null, seconds(0, 50), seconds(10, 50))).hasMessageContaining("counted twice");
        assertThatThrownBy(() -> read(null, seconds(0, 3), Wrapped.COMPOSE.of(seconds(0, 3))))
                .hasMessageContaining("counted twice");
    }

    @Test
    void aPackingThatIsNotReadIsNamed() throws IOException {
        Path packed = folder.resolve("log.bz2");
        try (OutputStream out = new BZip2CompressorOutputStream(Files.newOutputStream(packed))) {
            out.write(DELETE.getBytes(UTF_8));
        }
        assertThatThrownBy(() -> new LogFiles(List.of(packed), null)).hasMessageContaining("Unpack it first");
    }
}
